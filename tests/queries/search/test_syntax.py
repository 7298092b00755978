import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.queries.search.syntax import And, BadQuery, Filter, Not, Or, Words, parse, quote
from annotator.wording import tidy

DOG, CAT = Words("dog"), Words("cat")
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@pytest.mark.parametrize(
    ("query", "tree"),
    [
        ("  ", None),
        ("a dog and a cat", Words("a dog and a cat")),
        ("dog AND cat", And((DOG, CAT))),
        ("dog OR cat AND sea", Or((DOG, And((CAT, Words("sea")))))),
        ("(dog OR cat) sea", And((Or((DOG, CAT)), Words("sea")))),
        ("-dog cat", And((Not(DOG), CAT))),
        ("cat NOT dog", And((CAT, Not(DOG)))),
        ('-"New York"', Not(Words("New York", quoted=True))),
        ("“New York”", Words("New York", quoted=True)),
        ('a 12" pizza at 12:30 - t-shirt', Words('a 12" pizza at 12:30 - t-shirt')),
        ('dog Album:"Summer (old)"', And((DOG, Filter("album", "Summer (old)")))),
        ("(rating:>=3)", Filter("rating", ">=3")),
    ],
)
def test_parses(query, tree):
    assert parse(query) == tree


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ('"dog', "quote is not closed"),
        ("(dog", "bracket is not closed"),
        ("dog)", "without a"),
        ("dog AND", "missing at the end"),
        ("OR dog", "missing before OR"),
        ("date: 2019", "needs a value"),
        ('""', "nothing between"),
        ("x" * 1001, "at most 1000 characters"),
        ("(" * 200 + "a" + ")" * 200, "at most 32 terms"),
    ],
)
def test_malformed_queries_get_a_hint(query, hint):
    with pytest.raises(BadQuery, match=hint):
        parse(query)


def written(term):
    match term:
        case Words(text):
            return '"' + text.replace('"', '""') + '"'
        case Filter(field, value):
            return f"{field}:{quote(value)}"
        case Not(inner):
            return f"NOT {written(inner)}"
    return "(" + (" AND " if isinstance(term, And) else " OR ").join(map(written, term.terms)) + ")"


names = st.text('ab é日()-:|"“”OR', min_size=1, max_size=8).map(tidy).filter(bool)
trees = st.recursive(
    names.map(lambda name: Words(name, quoted=True))
    | names.map(lambda name: Filter("album", name)),
    lambda inner: (
        inner.map(Not)
        | st.lists(inner, min_size=2, max_size=3).map(tuple).map(And)
        | st.lists(inner, min_size=2, max_size=3).map(tuple).map(Or)
    ),
    max_leaves=6,
)


@seeded
@given(trees)
def test_a_written_tree_parses_to_itself(tree):
    assert parse(written(tree)) == tree


@seeded
@given(st.lists(st.sampled_from([*'()"- \0', "a", " AND ", " OR ", " NOT ", "is:"])).map("".join))
def test_any_text_gives_a_tree_or_a_hint(query):
    try:
        tree = parse(query)
    except BadQuery as hint:
        assert str(hint).endswith(".")
    else:
        assert (tree is None) == (not tidy(query))
