"""One HTML file that shows findings and rules to someone who has never heard of lift."""
