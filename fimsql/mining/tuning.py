"""Every number by which mining chooses between ways to the same answer."""

from fimsql.db.dialect import WORD

# Lists of baskets.
#: The commonest items, which a basket also holds as the bits of one word.
HEAD_ITEMS = WORD
#: Gathering lists does not spill. This is what a row costs there and in projection, with room to spare.
BYTES_PER_ROW = 100
#: Larger shards are no quicker, and take more memory.
SHARD_ROWS = 12_000_000
SAMPLED_PER_SHARD = 10_000

# The choice of a plan. Costs are in ANDs of one word.
#: With no more frequent items than these in any group, a basket can be a mask.
MASKED_ITEMS = 2 * WORD
#: A search for closed sets may have this many times more, since it can spare nearly all the work.
CLOSURE_WIDENING = 8
#: With no more baskets than this in any group, and more items than baskets, closed itemsets are found by their covers.
FEW_BASKETS = 8 * WORD
#: Intersecting two covers and looking up the result costs about this many tests of one cover against another.
INTERSECTION_COST = 50
#: Masks are taken though they foresee this many times the work: rows merge, and real items are not independent.
MASKS_PER_WORD = 8
ROW_WISE_MASK_COST = 8
PAIR_OF_LINES_COST = 2
SUBSET_LOOKUP_COST = 8
#: A pass that costs less is not worth spreading over the threads.
WORTH_SHARING = 500_000
#: Nor is one with fewer candidates for each itemset.
SHARED_CANDIDATES = 6

# Words.
#: The baskets of one row: in BIGINT columns, or in strings of bits.
ROW_OF_WORDS, ROW_OF_STRINGS = 56 * WORD, 16_384
#: After projection, strings are built in three sizes: these shares of the longest.
LONGEST_STRING, STRING_SHARES = 2**19, (1, 6, 36)
#: Strings cannot skip empty words. They pay while a pair holds one in this many of its first item's baskets.
SPARSEST_STRING = 2 * WORD
#: Words to a row after projection; and the words of a first item from which the second and third apply.
ROW_WIDTHS, WIDER_FROM = (1, 4, 8), (8, 64)
RECOUNT_WIDTH = 4
#: On sparse data nearly all pairs fail, but few of those whose items are frequent with a third.
PAIRS_FAILED = 0.2
#: A smaller level is not worth copying just to be rid of its words.
WORTH_SLIMMING = 50_000

# Pairs.
#: The counters that stay in a core's cache, and the most slices that are cut to make them fit.
SLICE_COUNTERS, MOST_SLICES = 100_000, 16
#: With fewer pairs of lines, counting the head apart costs more than it saves.
WORTH_SPLITTING = 10_000_000
#: A warehouse shares more lines than this among its workers anyway, and reads them at a higher price.
REREAD_LINES = 2_000_000
#: So many pairs are counted by cell from the pairs of lines, with no words.
PAIRS_WORTH_LISTING = 10_000

# Covers.
#: Money and customers are counted in slices of first items, whose pairs have about so many baskets.
COVER_ROWS = 4_000_000

# The guard.
#: With fewer candidates than this, a pass costs little more than asking about it.
WORTH_BOUNDING = 200_000
#: A trial has room for so many of the widest family. A run that would fit is then refused with a chance under 1e-10.
TRIAL_FAMILIES = 60
SAMPLED_CANDIDATES = 2_000_000
#: A trial of the plan "intersections" goes through at most about this many candidates.
TRIAL_INTERSECTIONS = 100_000_000

# Closed itemsets, and rules.
#: Looking up subsets is linear in the itemsets; comparing nodes is not, but never multiplies them out.
ITEMSETS_PER_NODE = 4
SIGNATURE_WORDS = 4
#: Subsets are looked up for this many rows at a time, so that a limit on rules can stop the work early.
SUBSET_BATCH = 2_000_000

# Methods.
#: Under this count, a chunk of SON lets through nearly every subset of its longer baskets.
LEAST_CHUNK_COUNT = 3
#: By default an itemset at the threshold is expected this often in Toivonen's sample, which lowers it by about a fifth.
EXPECTED_IN_SAMPLE = 250
#: Past this many baskets, a basket's size is its number of rows: as sure a bound, without the cost of a DISTINCT.
EXACT_SIZES = 1_000_000

# Sequences.
#: Looking up one candidate in a history costs as much as going through this many of the history's own items.
LOOKUP_COST = 1.5
#: From this share of the limit in candidates, one long sequence is sought whose own subsequences would pass it.
WORTH_DIVING = 0.05
