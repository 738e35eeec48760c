"""Seeded, synthetic orders and reviews of a bookstore, with the hidden truth kept apart."""

from data_gen.drawing import Generated
from data_gen.orders import ORDER_COUNT, generate_orders
from data_gen.reviews import REVIEW_COUNT, generate_reviews

__all__ = ["ORDER_COUNT", "REVIEW_COUNT", "Generated", "generate_orders", "generate_reviews"]
