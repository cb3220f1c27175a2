"""Each module measures one table of docs/performance.md. Its `rows` yields that table."""
