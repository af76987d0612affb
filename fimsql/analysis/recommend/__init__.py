"""What to offer: from rules, from a customer's habits, and how well that does."""
