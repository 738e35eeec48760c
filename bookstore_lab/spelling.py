"""Amounts and thresholds as every sentence and table spells them."""

from bookstore_lab.metrics.thresholds import is_extreme


def money(amount: float, currency: str | None = None) -> str:
    if 0 < abs(amount) < 0.01 or abs(amount) >= 1e15:
        digits = f"{amount:.3g}"
    else:
        digits = f"{amount + 0.0:,.{0 if abs(amount) >= 100 else 2}f}".removesuffix(".00")
    return f"{digits} {currency or ''}".strip()


def threshold(value: float) -> str:
    """In full, so that the printed threshold flags the very rows that were judged."""
    if is_extreme(value):
        return "nobody" if value > 0 else "everybody"
    return f"{value:.2f}" if round(value, 2) == value and abs(value) < 1e15 else repr(float(value))


def in_words(items: list[str]) -> str:
    """'a, b and c'."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
