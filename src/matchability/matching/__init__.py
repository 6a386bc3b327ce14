"""Assignment, FAQ and the matchers built on them."""
