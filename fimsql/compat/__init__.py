"""Other libraries' functions, answered by fimsql."""
