"""Settings in, result out. Pages, commands and tests all call these functions."""
