"""The backend that MPLBACKEND names: Agg draws, and `plt.show()` puts the figures into the cell's output."""

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from lessonkit.runner.display import show_as_picture, show_figures


class _Manager(FigureManagerBase):
    def show(self) -> None:
        show_as_picture(self.canvas.figure)

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        show_figures()


class FigureCanvas(FigureCanvasAgg):
    manager_class = _Manager
