"""Text as a class types, pastes or saves it."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from bayesinv import read_counts

pytestmark = pytest.mark.filterwarnings("error")

FILES = Path(__file__).parent / "input-files"
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
CAUSES = {
    "negative.csv": "negative count, -3, on line 3",
    "percentages.csv": "line 2 is a percentage, not a count, so the sample size is unknown",
    "empty.csv": "The file is empty",
    "six-numbers.txt": "ambiguous.*kind='observations' or kind='counts'",
    "dot-thousands.csv": "'5.067' on line 2 is either 5067 or a fraction. Remove the thousands",
    "typo-in-sequence.txt": r"'G' at position 10 \(line 1\) of an H/T sequence.*outcomes=",
    "two-questions.csv": "column='Coin' or column='Die'",
}


def found(reading):
    return ", ".join(f"{a} {b}" for a, b in zip(reading.labels, reading.counts, strict=True))


@pytest.mark.parametrize("name", EXPECTED)
def test_the_sample_files(name):
    if "refused" in EXPECTED[name]:
        with pytest.raises(ValueError, match=CAUSES[name]):
            read_counts(FILES / name)
    else:
        reading = read_counts(FILES / name)
        assert dict(zip(reading.labels, reading.counts, strict=True)) == EXPECTED[name]["counts"]
        assert reading.notes


GUESSES = json.loads((FILES / "guesses" / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", GUESSES)
def test_files_that_tempt_a_guess(name):
    want, path = GUESSES[name], FILES / "guesses" / name
    given = want.get("given", {})
    try:
        reading = read_counts(path, **given)
    except ValueError:
        if "settled_by" not in want:
            assert "refused" in want or want["may_refuse"]
            return
        reading = read_counts(path, **given | want["settled_by"])
    assert dict(zip(reading.labels, reading.counts, strict=True)) == want["counts"]


FORM = "Timestamp,Name,Coin,Die\n" + "".join(
    f"10/5/2026 9:0{i}:00,{row}\n"
    for i, row in enumerate(["Al,Tails,3", "Bo,Heads,6", "Cy,Heads,3"])
)
DICE = "face,white,red\n1,32,34\n2,35,36\n3,28,31\n"

READ = [
    # Typed sequences
    ("TTH", "H 1, T 2"),
    ("t", "h 0, t 1"),
    ("H-T-H-H", "H 3, T 1"),
    ("H, T, H\nT, T", "H 2, T 3"),
    ("H T\nH T\nH T\nT T", "H 3, T 5"),
    ("['H', 'T', 'H']", "H 2, T 1"),
    ("0110100111", "1 6, 0 4"),
    ("0110 1101", "1 5, 0 3"),
    ("0, 1, 1", "1 2, 0 1"),
    ("3611462631", "1 3, 2 1, 3 2, 4 1, 6 3"),
    ("3,6,1,1,4\n6,2,6,3,1\n5,5", "1 3, 2 1, 3 2, 4 1, 5 2, 6 3"),
    ("tails heads Heads heads.", "heads 3, tails 1"),
    ("Heads\nH\ntail\nheads\nHeads\nTails\nTails", "Heads 4, Tails 3"),
    ("red green red blue", "red 2, green 1, blue 1"),
    ("red, light green, red\nblue, red", "red 3, light green 1, blue 1"),
    ("RRGBRGRRB", "R 5, G 2, B 2"),
    ("Our tosses on Monday\nHTHHT\nTTH\nWe lost the coin after that.", "H 4, T 4"),
    ("Our tosses\nHTHHT HTTHH", "H 6, T 4"),
    ("Dice rolls, group 4\n3 6 1 1 4\n6 2 6 3 1\n2", "1 3, 2 2, 3 2, 4 1, 6 3"),
    ("Ann: HTHHT\nBob: TTH", "H 4, T 4"),
    ("Ann HTHHT\nBob TTH", "H 4, T 4"),
    ("1. H\n2. T\n3. H\n4. H", "H 3, T 1"),
    ("```\nHTH\n```", "H 2, T 1"),
    ("My tosses: HTHHT", "H 3, T 2"),
    ("Colours: red, blue, red", "red 2, blue 1"),
    # As Python and R print them
    ("array([1, 0, 1, 1], dtype=int8)", "1 3, 0 1"),
    ("{'H': 7, 'T': 3}", "H 7, T 3"),
    ("Counter({1: 8, 2: 12})", "1 8, 2 12"),
    (' [1] "H" "T" "H"\n [4] "H"', "H 3, T 1"),
    # One column
    ("Name,Coin\nAl,H\nBo,N/A\nCy,T\nDi,-", "H 1, T 1"),
    ("Name,Age\nAl,10-19\nBo,20-29", "10-19 1, 20-29 1"),
    ("Result\nT\nH\nNA\nT\n", "H 1, T 2"),
    ("H,\nT,\nH,\n", "H 2, T 1"),
    ("point up\npoint down\npoint up", "point up 2, point down 1"),
    ("Colour\nred\nblue\nRed\ngreen", "red 2, blue 1, green 1"),
    ("Survey of pets\n\nWhich pet?\ncat\ndog\ncat\n\nAsked on Monday", "cat 2, dog 1"),
    ("No\nYes\nMaybe\nNo", "Yes 1, No 2, Maybe 1"),
    ("TRUE\nTRUE", "TRUE 2, FALSE 0"),
    ("Option 1\nOption 2\nOption 1", "Option 1 2, Option 2 1"),
    ("1E+00\n0E+00\n1E+00", "1 2, 0 1"),
    ("roll\n3.0\n6.0\n3.0", "3 2, 6 1"),
    ("sun\nsun\nsun", "sun 3"),
    ("AB\nA\nO\nAB\nB", "AB 2, A 1, O 1, B 1"),
    ("<b>x</b>\n$5\n=1+1\n<b>x</b>\na_b^", "<b>x</b> 2, $5 1, =1+1 1, a_b^ 1"),
    # Observations among other columns
    (",side\n0,T\n1,H\n2,H", "H 2, T 1"),
    ("toss,result\n1,0\n2,1\n3,1\n4,1", "1 3, 0 1"),
    ("Ann,H\nBob,T\nCy,H", "H 2, T 1"),
    ("Name,Roll\nAnn,3\nBob,5\nCy,2", "2 1, 3 1, 5 1"),
    ("Name,Toss\nAnn,H\nBob\nCy,T\nDi,H,dropped it", "H 2, T 1"),
    ('Name,Your ten tosses\nAnn,HTHH\nBob,"t, t, h"\nCy,H T', "H 5, T 4"),
    ("Name,Tosses\nAnn,0110\nBob,1110", "1 5, 0 3"),
    ("Name,Coin\nAnn,H\nName,Coin\nBob,T\nAnn,T", "H 1, T 2"),
    ("Timestamp,Pet\n2026-10-05 09:00,cat\n2026-10-05 09:01,dog", "cat 1, dog 1"),
    ("Timestamp,Coin\n2026/10/05 9:00:01 AM GMT+1,Tails", "Heads 0, Tails 1"),
    (
        "ID;Start time;Email;Name;How did it land?;Any comments?\n"
        "1;10/5/26 9:00;a@b.org;Al;Tails;\n"
        '2;10/5/26 9:01;anonymous;;Heads;"fun,\nthanks"\n3;10/5/26 9:01;c@b.org;Cy;Heads;',
        "Heads 2, Tails 1",
    ),
    ("Name,Toss 1,Toss 2,Toss 3\nAl,1,0,1", "1 2, 0 1"),
    ("Timestamp,What number did you roll?\n9:00,3\n9:01,6\n9:02,3", "3 2, 6 1"),
    ("toss,result\n1,H", "H 1, T 0"),
    ("fruit\n" + "fig\npear\n" * 4, "fig 4, pear 4"),
    ("T\nT\nF\nT\nT", "T 4, F 1"),
    # Labels and counts
    ("red,1\ngreen,2\nblue,3", "red 1, green 2, blue 3"),
    ("1: 8, 2: 12, 3: 9", "1 8, 2 12, 3 9"),
    ("Roll,3\nBun,4\nLoaf,2", "Roll 3, Bun 4, Loaf 2"),
    ("Face,Tally,Frequency\n1,||,2\n2,|||,3\n3,|,1", "1 2, 2 3, 3 1"),
    ("Row Labels\tCount of Coin\nH\t7\nT\t3\n(blank)\t\nGrand Total\t10", "H 7, T 3"),
    ("tails: 3\nheads: 7", "heads 7, tails 3"),
    ("heads 1,234\ntails 1,200", "heads 1234, tails 1200"),
    ("H=7, T=3", "H 7, T 3"),
    ("7 heads and 3 tails", "heads 7, tails 3"),
    ("I got 7 heads and 3 tails", "heads 7, tails 3"),
    ("heads 7 tails 3", "heads 7, tails 3"),
    ("7H 3T", "H 7, T 3"),
    ("heads x 7, tails × 3", "heads 7, tails 3"),
    ("44 heads in 100", "heads 44, tails 56"),
    ("3 tails out of 10 tosses", "heads 7, tails 3"),
    ("Heads 7\nTails 3\nTosses 10", "Heads 7, Tails 3"),
    ("Yes 12 (60%)\nNo 8 (40%)", "Yes 12, No 8"),
    ("Heads |||| ||\nTails |", "Heads 6, Tails 1"),
    ("point up 61\npoint down 39", "point up 61, point down 39"),
    ("heads,7", "heads 7, tails 0"),
    ("heads,7,tails,3", "heads 7, tails 3"),
    ("7,heads\n3,tails", "heads 7, tails 3"),
    ("face count\n1 8\n2 12\n3 9", "1 8, 2 12, 3 9"),
    ("1,8\n2,12\n3,9", "1 8, 2 12, 3 9"),
    ("face,count\n1,1\n2,2\n3,3", "1 1, 2 2, 3 3"),
    ("Sum,Frequency\n2,1\n3,4\n4,4\nTotal,9", "2 1, 3 4, 4 4"),
    ("sep=;\nSeite;Anzahl\nKopf;61,0\nZahl;1 039", "Kopf 61, Zahl 1039"),
    ("side\tn\nH\t1.234.567\nT\t1'000", "H 1234567, T 1000"),
    (",side,count,%\n0,H,61.0,61\n1,T,39.0,39\n,Total,100.0,100", "H 61, T 39"),
    ("pet,kept,part\ncat,3,0.75\ndog,1,0.25", "cat 3, dog 1"),
    ("pet,kept,part\ncat,3,75%\ndog,1,25%\n,4,100%", "cat 3, dog 1"),
    ("side,count\nH,3\nT,4\nh,2", "H 5, T 4"),
    ("student,side,count\nAl,H,3\nAl,T,7\nBo,H,6\nBo,T,4", "H 9, T 11"),
    ("Class,4\nRoom,12\n\ncolour,count\nred,3\nblue,4", "red 3, blue 4"),
    ("Colour,2026\nred,3\nblue,4", "red 3, blue 4"),
    ("pet,n\ncat,3\ndog,4\n\nThanks\nCollected on Monday, by hand", "cat 3, dog 4"),
    ("pet,n\ncat,3\ndog,4\nSource: the Tuesday class", "cat 3, dog 4"),
    ("| pet | n |\n|---|---|\n| cat | 3 |\n| dog | 4 |", "cat 3, dog 4"),
    ("side,count\nH,0\nT,0", "H 0, T 0"),
    ("count\n7\n3", "1 7, 2 3"),
    # A column for each outcome
    ("Tails,Heads\n3,7", "Heads 7, Tails 3"),
    ("H T\n7 3", "H 7, T 3"),
    ("red,green,blue,Total\n3,4,5,12", "red 3, green 4, blue 5"),
    ("Face,1,2,3\nCount,8,12,9", "1 8, 2 12, 3 9"),
    ("Face,1,2,3,Total\nCount,8,12,5,25\nPercent,32%,48%,20%,100%", "1 8, 2 12, 3 5"),
    ("0,1\n39,61", "1 61, 0 39"),
    ("Name,Heads,Tails\nAl,6,4\nBo,,\nCy,3,7\nTotal,9,11", "Heads 9, Tails 11"),
    ("Name,Heads,Tails,Total\nAl,6,4,10\nCy,3,7,10\n,9,11,20", "Heads 9, Tails 11"),
    ("Time,How many heads?,How many tails?\n9:00,6,4\n9:01,5,5", "heads 11, tails 9"),
    ("Name,Tosses,Heads\nAl,10,6\nBo,20,9", "Heads 15, tails 15"),
    ("Toss,Heads,Tails\n1,1,\n2,,1\n3,1,", "Heads 2, Tails 1"),
]


@pytest.mark.parametrize(("text", "counts"), READ)
def test_what_a_class_saves(text, counts):
    assert found(read_counts(text=text)) == counts


# The text, what the refusal must say, the arguments that settle it, and the counts they give.
SETTLED = [
    (FORM, "line 2.*column='Coin'", {"column": "coin"}, "Heads 2, Tails 1"),
    (FORM, "'Coin', 'Die'", {"column": 4}, "3 2, 6 1"),
    (DICE, "column='white'", {"column": "red"}, "1 34, 2 36, 3 31"),
    ("Name,Age,Coin\nAl,19,H\nBo,20,T", "'Age', 'Coin'", {"column": "Coin"}, "H 1, T 1"),
    ("Al,3\nBo,6\nCy,3\nDi,1\nEd,6", "ambiguous", {"kind": "observations"}, "1 1, 3 2, 6 2"),
    ("Name,Number of heads\nAl,3\nBo,6", "ambiguous", {"kind": "observations"}, "3 1, 6 1"),
    ("7 3", "kind='counts'", {"kind": "counts", "outcomes": "up, down"}, "up 7, down 3"),
    ("3 5 3", "kind='observations'", {"kind": "observations"}, "3 2, 5 1"),
    ("1,3\n2,5\n3,3", "kind='counts'", {"kind": "counts"}, "1 3, 2 5, 3 3"),
    ("1,3\n2,5\n3,3", "kind='observations'", {"kind": "observations"}, "3 2, 5 1"),
    ("HTHE\nHH", r"position 4 \(line 1\)", {"outcomes": "H T E"}, "H 4, T 1, E 1"),
    ("heads\ntails\nedge\nheads", "line 3", {"outcomes": "H, T, edge"}, "H 2, T 1, edge 1"),
    ("HH HT TT HT", "outcomes='H, T'", {"outcomes": "H, T"}, "H 4, T 4"),
    ("HH HT TT HT", "two coins", {"outcomes": "HH, HT, TH, TT"}, "HH 1, HT 2, TH 0, TT 1"),
    ("fruit\nfig\npear\nfig", "column='fruit'", {"column": "fruit"}, "fig 2, pear 1"),
    ("plum\nfig\nfig", "kind='observations'", {"kind": "observations"}, "plum 1, fig 2"),
    ("abba", "outcomes=", {"outcomes": ["a", "b"]}, "a 2, b 2"),
    ("Name,A,B\nAl,H,T\nBo,H,H", r"column=\['A', 'B'\]", {"column": "A, B"}, "H 3, T 1"),
    ("Name,a,b,c,d\nAl,1,2,3,4\nBo,4,0,1,1", "'2-5'", {"column": "2-5"}, "a 5, b 2, c 4, d 5"),
    (
        "a,b,count\n1,1,5\n1,2,6\n2,1,7",
        r"\['a', 'count'\]",
        {"column": ["a", "count"]},
        "1 11, 2 7",
    ),
    ("H,3\nT,4\nH,2", "kind='counts'", {"kind": "counts"}, "H 5, T 4"),
    ("Al: 6H, 4T\nBo: 3H 7T", "kind='counts'", {"kind": "counts"}, "H 9, T 11"),
    ("A1 B2", "Nothing occurs twice", {"kind": "observations"}, "A1 1, B2 1"),
    ("party,percent\nA,60\nB,40", "percentages", {"kind": "counts"}, "A 60, B 40"),
    ("H,T\n4,6\n9,11\n15,15\n21,19", "running totals", {"kind": "counts"}, "H 49, T 51"),
    ("brand,n\nBP,3\nTotal,5", "line 3 is 5", {"outcomes": "BP, Total"}, "BP 3, Total 5"),
    ("Name,Heads\nAl,6\nBo,4\nCy,6", "add a column", {"kind": "observations"}, "4 1, 6 2"),
    (
        "7,3\n6,4\n5,5\n7,3\n4,6\n5,5",
        "column=",
        {"column": [1, 2], "outcomes": "H, T"},
        "H 34, T 26",
    ),
]


@pytest.mark.parametrize(("text", "message", "arguments", "counts"), SETTLED)
def test_a_refusal_names_the_argument_that_settles_it(text, message, arguments, counts):
    with pytest.raises(ValueError, match=message):
        read_counts(text=text)
    assert found(read_counts(text=text, **arguments)) == counts


REFUSED = [
    ("side,count\nheads,n/a\ntails,3", "'n/a' on line 2 is not a number"),
    ("pet,kept\ncat,about 3\ndog,3\nrat,1", "'about 3' on line 2"),
    ("cat,n/a\ndog,3\nrat,1", "'n/a' on line 1"),
    ("side,count\nheads,7\ntails,", "line 3 is missing"),
    ("side,count\nheads,7\n,2\ntails,4", "line 3 has no label"),
    ("side,count\nheads,#DIV/0!\ntails,4", "#DIV/0!, on line 2"),
    ("side,count\nheads,0.7\ntails,0.3", "line 2 is not a whole number"),
    ("side,count\nheads,1e30\ntails,3", "line 2 is too large"),
    ("side;count\nheads;5,067\ntails;3", "either 5067 or a fraction"),
    ("side,count\nheads,5.000\ntails,3", "either 5000 or a fraction"),
    ("side,count\nsame,178,079\nother,12", "3 cells on line 2"),
    ("side,count\nheads,7\ntails,3\nTotal,11", "line 4 is 11.*adds up to 10"),
    ("Name,Heads,Tails\nAl,6,4\nBo,5,", "line 3 is missing"),
    ("Name,Heads,Tosses\nAl,6,10\nBo,15,10", "line 3"),
    ('name,pet\nAl,"cat\nBo,dog\nCy,cat', "quotation mark on line 2"),
    ("Name,Tosses\nAl,HTHH\nBo,HTGH", r"'G' at position 7 \(line 3\)"),
    ("3 6 1 1 4 6 2 6 3 1\n4 44 2 6", r"'44' at position 12 \(line 2\)"),
    ("0 1 1 0 1 1 0 1 11 0 1 0", "'11' at position 9"),
    ("1,2,3,4\n8,12,9,", "line 2 is missing"),
    ("Name,Heads,Tails\nAl,6,", "line 2 is missing"),
    ("heads\n#N/A\n1\n0\n1", "#N/A, on line 2"),
    ("heads\ninf\n1\n0\n1\n1", r"'inf' at position 1 \(line 2"),
    ("Toss\nabout 1\n1\n0\n1\n1", r"'about 1' at position 1 \(line 2"),
    ("roll\nsix\n1\n4\n1", "line 2"),
    ("H T H 3 T H", "'3' at position 4"),
    ("Name,Tosses\nAl,HTHH\nBo,had no coin\nCy,HHTT", r"'had no coin' at position 5 \(line 3"),
    ("Coin\nH\nT\nH\n\nHeads,2\nTails,1", "line 6"),
    ("Name,Coin\nAl,H\nBo,absent\nCy,T\nDi,N/A\nEd,H\nFi,-", r"'absent' at position 2 \(line 3"),
    ("HTHHT (5 tosses)", "Type only the results"),
    ("10 tosses, 7 heads", "'tosses' on line 1 is the number of tosses"),
    ("12 heads out of 10", "more heads than tosses"),
    ("heads 7 tails", "line 1 is missing"),
    ("1.52 1.61 1.74 1.80", "ambiguous"),
    (",red,green,blue\nPercent,50,32,18", "a summary, but no counts"),
    ("side,count\n", "no data"),
    ("Name,Heads,Tails\n", "no data"),
    (" \n,,\n", "empty"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED)
def test_what_is_wrong_is_refused_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        read_counts(text=text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_encodings_line_endings_and_separators(encoding, ending, mark):
    text = ending.join([f"côté{mark}n", f"l’arête {mark} 2", "", f"pile{mark}5"])
    assert found(read_counts(text.encode(encoding))) == "l’arête 2, pile 5"


def test_an_accent_that_comes_late():
    for encoding in ("utf-8", "cp1252"):
        data = ("Side\n" + "pile\nface\n" * 30_000 + "arête\n").encode(encoding)
        assert found(read_counts(data)) == "pile 30000, face 30000, arête 1"


def test_every_sort_of_source(tmp_path):
    path = tmp_path / "tosses.txt"
    path.write_text("THH")
    sources = [path, str(path), b"THH", memoryview(b"THH"), io.BytesIO(b"THH"), io.StringIO("THH")]
    assert {read_counts(source).sequence for source in sources} == {("T", "H", "H")}
    assert read_counts(text="H,1\nT,2").sequence is None


def test_the_notes_say_what_was_left_out_and_what_counts_as_heads():
    said = str(read_counts(text="Our class\n\nside,n,%\n0,4,40\n1,6,60\nTotal,10,100"))
    for words in ["n = 10", "line 1 ('Our class')", "line 6", "not used: '%'", "'1' comes first"]:
        assert words in said
    assert "There is no 5" in str(read_counts(FILES / "dice-rolls.txt"))
    assert "'gren' is counted apart" in str(read_counts(text="green,9\ngren,1"))
    assert "outcomes='1-6'" in str(read_counts(text="roll\n3\n6\n3"))
    rows = "Name,Heads,Tails\nAl,6,4\nBo,3,7\nCy,{},5\nDi,4,6"
    assert "add up to 10, but not line 4 (60)" in str(read_counts(text=rows.format(55)))
    assert "slip" not in str(read_counts(text=rows.format(5)))


def test_declared_outcomes():
    assert read_counts(FILES / "dice-rolls.txt", outcomes=range(1, 7)).counts == (5, 4, 3, 3, 0, 5)
    assert found(read_counts(text="HHT", outcomes=["tails", "heads"])) == "tails 1, heads 2"
    assert found(read_counts(text="AA Aa aa Aa", outcomes="AA, Aa, aa")) == "AA 1, Aa 2, aa 1"
    assert read_counts(text="", outcomes="1-3").counts == (0, 0, 0)
    with pytest.raises(ValueError, match="'blue' on line 2 is not among the outcomes"):
        read_counts(text="red,1\nblue,2", outcomes=["red", "green"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either source"),
        ({"source": b"H", "text": "H"}, "not both"),
        ({"source": "HTHH"}, "text="),
        ({"source": {1, 0}}, "not set"),
        ({"text": b"HT"}, "must be a string"),
        ({"text": "HT", "kind": "count"}, "kind must be"),
        ({"text": "HT", "outcomes": 2}, "outcomes must be"),
        ({"text": "HT", "outcomes": "H, H"}, "each once"),
        ({"text": FORM, "column": "Con"}, r"no column 'Con'.*3 \('Coin'\)"),
        ({"text": FORM, "column": 0}, "no column '0'"),
        ({"source": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"}, r"\.xls\).*Save it as \.xlsx"),
        ({"source": b"{\\rtf1 HTH}"}, "rich text"),
    ],
)
def test_bad_arguments_and_foreign_files(arguments, message):
    with pytest.raises(ValueError, match=message):
        read_counts(**arguments)


def test_importing_the_package_loads_nothing_heavy():
    heavy = "{'matplotlib', 'ipywidgets', 'openpyxl', 'chardet', 'pandas'}"
    code = f"import sys, bayesinv; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
