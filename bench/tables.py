"""Markdown tables, as docs/performance.md holds them."""


def print_table(head, rows, text_columns):
    """The columns after the first `text_columns` hold numbers."""
    rule = ["---"] * text_columns + ["--:"] * (len(head) - text_columns)
    for cells in (head, rule, *rows):
        print("|", " | ".join(cells), "|")
    print(flush=True)
