"""The two operations under everything else: `levels.mine` and `recount.count`."""
