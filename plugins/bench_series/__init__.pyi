from .series import Series as Series
from .ucr.reader import read_ucr as read_ucr
