// sdsl-lite's FM-index, for fm_index.py. BITS is the type of its bit vectors.
// It holds the text reversed, so that a backward search reads a query from left to right.
#include <sdsl/suffix_trees.hpp>

using namespace sdsl;
using Symbol = uint32_t;

// One position in 128 is sampled, as in mmmonkey's compact form.
using Array = csa_wt<wt_huff_int<BITS>, 128, 128, sa_order_sa_sampling<>, isa_sampling<>,
                     int_alphabet<>>;
using Tree = cst_sct3<Array, lcp_bitcompressed<>>;

struct Index {
    cache_config files;
    Array array;
    Tree tree;
};

struct Rows {
    uint64_t first, last, count;
};

static Rows search(const Array& array, const Symbol* query, size_t length) {
    Rows rows{0, array.size() - 1, array.size()};
    for (size_t i = 0; i < length && rows.count; i++)
        rows.count = backward_search(array, rows.first, rows.last, query[i], rows.first, rows.last);
    return rows;
}

extern "C" {

Index* build(const char* text, const char* folder) {
    auto index = new Index{cache_config(false, folder)};
    construct(index->array, text, index->files, sizeof(Symbol));
    return index;
}

void add_tree(Index* index) { construct(index->tree, "", index->files, sizeof(Symbol)); }

size_t bytes(Index* index) { return size_in_bytes(index->array); }

void counts(Index* index, const Symbol* queries, size_t number, size_t length, int64_t* out) {
    for (size_t i = 0; i < number; i++)
        out[i] = search(index->array, queries + i * length, length).count;
}

// Writes a context's number, a symbol and its count for each continuation, and returns how many.
size_t following(Index* index, const Symbol* contexts, size_t number, size_t length, int64_t* out) {
    const auto& wavelets = index->array.wavelet_tree;
    static std::vector<uint64_t> symbols(1 << 17), before(1 << 17), after(1 << 17);
    size_t written = 0;
    for (size_t i = 0; i < number; i++) {
        Rows rows = search(index->array, contexts + i * length, length);
        uint64_t found = 0;
        wavelets.interval_symbols(rows.first, rows.first + rows.count, found, symbols, before, after);
        for (size_t k = 0; k < found; k++, written++) {
            *out++ = i;
            *out++ = symbols[k];
            *out++ = after[k] - before[k];
        }
    }
    return written;
}

// Writes a query's number and the end of each hit in the text as given, and returns how many.
size_t hits(Index* index, const Symbol* queries, size_t number, size_t length, int64_t* out) {
    size_t written = 0;
    for (size_t i = 0; i < number; i++) {
        Rows rows = search(index->array, queries + i * length, length);
        for (size_t k = 0; k < rows.count; k++, written++) {
            *out++ = i;
            *out++ = index->array.size() - 1 - index->array[rows.first + k];
        }
    }
    return written;
}

// Writes the symbols from `start` to before `end` in the text as given, the last one first.
void excerpt(Index* index, size_t start, size_t end, int64_t* out) {
    size_t length = index->array.size() - 1;
    extract(index->array, length - end, length - start - 1, out);
}

// Writes the length of the longest match that ends at each symbol of the text.
void matches(Index* index, const Symbol* text, size_t length, int64_t* out) {
    const Tree& tree = index->tree;
    auto node = tree.root();
    size_t matched = 0;
    for (size_t i = 0; i < length; i++) {
        auto longer = tree.wl(node, text[i]);
        while (longer == tree.root() && node != tree.root()) {
            node = tree.parent(node);
            matched = tree.depth(node);
            longer = tree.wl(node, text[i]);
        }
        node = longer;
        out[i] = matched += node != tree.root();
    }
}
}
