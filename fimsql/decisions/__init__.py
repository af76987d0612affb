"""What an analyst does before and after mining: profile the data, score rules, and recommend from them."""
