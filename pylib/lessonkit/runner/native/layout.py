"""Where CPython and numpy keep their function pointers, in 4-byte words from the start of each C struct.

These hold for the pinned versions on wasm32. After an upgrade, the tests of the loops show whether they still do.
"""

TYPE_NAME, TYPE_REPR, TYPE_NUMBER_METHODS = 3, 11, 12  # PyTypeObject
CAPSULE_POINTER = 2  # PyCapsule
FUNCTION_DEFINITION, DEFINITION_POINTER = 2, 1  # PyCFunctionObject, PyMethodDef
# PyUFuncObject: functions, type_resolver, vectorcall, reserved3, _loops
UFUNC_LOOPS, UFUNC_RESOLVER, UFUNC_CALL, UFUNC_UNUSED, UFUNC_METHODS = 6, 22, 24, 25, 32
BOUND_METHOD = 3  # PyBoundArrayMethodObject
METHOD_STRIDED, METHOD_CONTIGUOUS, METHOD_UNALIGNED, METHOD_UNALIGNED_CONTIGUOUS = 12, 13, 14, 15  # PyArrayMethodObject
METHOD_INDEXED, METHOD_CACHED_LOOP = 16, 29
ARRAY_FUNCTIONS_DOT = 27  # PyArray_ArrFuncs
API_ARRAY_FUNCTIONS, API_RESULT_TYPE, API_NEW_UFUNC = (
    365,
    273,
    1,
)  # in numpy's tables of C functions for arrays and for ufuncs

# PyNumberMethods, by the name of the ufunc that does the same.
SCALAR_OPERATORS = {
    "add": 0,
    "subtract": 1,
    "multiply": 2,
    "remainder": 3,
    "divmod": 4,
    "power": 5,
    "left_shift": 11,
    "bitwise_and": 13,
    "bitwise_xor": 14,
    "bitwise_or": 15,
    "floor_divide": 29,
}
