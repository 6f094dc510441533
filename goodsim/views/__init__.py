"""The data and the captions of charts, apart from how they are drawn."""
