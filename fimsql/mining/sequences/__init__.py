"""Frequent sequences: Srikant and Agrawal's GSP, counted on masks of events as in SPAM."""
