"""Text cut into words in bulk, with no Python object for a word."""

import numpy as np
import pyarrow as pa

# The kinds of byte. A run of one kind is one word, except that each mark stands alone.
SPACE, PLAIN, QUOTED, FIRST_MARK = range(4)


class Words:
    """The words of UTF-8 text. `kinds` says of each whether it is plain, quoted, or which mark.

    >>> words = Words(b'ab [ "c d"]', marks=b"[]", quotes=True)
    >>> words.texts(np.arange(4)).to_pylist(), words.kinds.tolist()
    (['ab', '[', '"c d"', ']'], [1, 3, 2, 4])
    """

    def __init__(self, data: bytes, marks: bytes, quotes: bool = False):
        kind_of = np.full(256, PLAIN, np.uint8)
        kind_of[list(b" \t\n\r\v\f")] = SPACE
        kind_of[list(marks)] = FIRST_MARK + np.arange(len(marks))
        kinds = np.frombuffer(bytearray(data).translate(kind_of.tobytes()), np.uint8)
        if quotes:
            bounds = np.flatnonzero(np.frombuffer(data, np.uint8) == ord('"'))
            bounds[1::2] += 1
            lengths = np.diff(bounds, prepend=0, append=len(data))
            kinds[np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)] = QUOTED
        is_cut = np.ones(len(data) + 1, dtype=bool)
        np.not_equal(kinds[1:], kinds[:-1], out=is_cut[1:-1])
        is_cut[:-1] |= kinds >= FIRST_MARK
        self._cuts = np.flatnonzero(is_cut).astype(np.int32)
        kinds = kinds.take(self._cuts[:-1])
        self._pieces = np.flatnonzero(kinds != SPACE).astype(np.int32)
        self._data = data
        self.kinds = kinds.take(self._pieces)

    def texts(self, words: np.ndarray) -> pa.StringArray:
        """Return the words at these places."""
        buffers = pa.py_buffer(self._cuts), pa.py_buffer(self._data)
        pieces = pa.StringArray.from_buffers(len(self._cuts) - 1, *buffers)
        return pieces.take(self._pieces.take(words))

    def line(self, word: int) -> int:
        """Return the line that a word starts in, counted from 1."""
        return self._data.count(b"\n", 0, self._cuts[self._pieces[word]]) + 1
