"""The common gaps between two tokens. An edit code refers to one by its index."""

USUAL_GAPS = (
    *(b" " * count for count in range(5)),
    *(b"\n" + b" " * count for count in range(7)),
    *(b"\n\n" + b" " * count for count in (0, 2, 3, 4)),
    *(b"\t", b"\n\t", b"\n\t\t", b" \n", b"\r", b"\r\n", b"\r\n\r\n"),
    *(b", ", b". ", b"-", b",\n", b".\n", b".\n\n", b"; "),
)
