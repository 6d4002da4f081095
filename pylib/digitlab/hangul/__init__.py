"""Reading printed Korean with three small softmaxes instead of one huge one.

Writing:  `letters` and `characters` name what can be read; `atlas`, `wear` and `damage` make pictures of it.
Reading:  `cuts` slices a line, `heads` reads a block, `router` passes on the rest, `reader` puts them together.
`experiments` compares the three heads with one flat softmax.
"""
