"""Rewrite the committed seeds: `.venv/bin/python -m checkout.data`."""

from checkout import ROOT
from checkout.data import order_seeds, store_sales, tool_call_seeds

tool_call_seeds.write(ROOT)
order_seeds.write(ROOT)
store_sales.write(ROOT)
