"""The parts of the Curves panel. These are the keys of its handles and of its legend's switches."""

OPERATING_POINT = "point"
COST_LINE = "cost"
COMPARED_LINE = "compared"
COST_RULE = "ratio"
PARTIAL_ENDS = ("partial low", "partial high")
PARTIAL = "partial"
TABLE = "table:"
MODEL = "model:"
MEASURE = "measure:"
