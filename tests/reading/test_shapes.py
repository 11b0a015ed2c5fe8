"""A table is read if one shape fits it. If several do, the refusal offers each."""

import re

import numpy as np
import pytest

from bayesinv import read_counts
from tests.reading.advice import offered

pytestmark = pytest.mark.filterwarnings("error")

COUNTS, OBSERVED = {"kind": "counts"}, {"kind": "observations"}


def found(reading):
    return ", ".join(f"{a} {b}" for a, b in zip(reading.labels, reading.counts, strict=True))


def offers(text, **given):
    with pytest.raises(ValueError) as refusal:
        read_counts(text=text, **given)
    return [found(read_counts(text=text, **given | more)) for more in offered(str(refusal.value))]


STUDENTS = "Name,Heads,Tails\nAl,1,2\nBo,2,1\nCy,2,2\n"
ROLLS = "5,3\n6,3\n6,6\n1,4\n2,6\n"
THROWS = "".join(f"{row},{sum(map(int, row.split(',')))}\n" for row in ROLLS.split())
TENS = "Name,Heads,Tails\nAl,4,6\nBo,7,3\nCy,6,4\n"
NUMBERED = "Trial,Roll\n1,5\n2,1\n3,4\n4,2\n"
TALLIED = "Toss,Result,,Side,Count\n1,H,,H,{}\n2,T,,T,1\n3,H,,,\n4,H,,,"
POOLED = "1 1, 2 1, 3 2, 4 1, 5 1, 6 4"


@pytest.mark.parametrize(
    ("text", "given", "counts"),
    [
        (STUDENTS + "Di,5,5", {}, "Heads 10, Tails 10"),
        (STUDENTS + "Di,5,5", COUNTS, "Heads 10, Tails 10"),
        (STUDENTS + ",5,5", COUNTS, "Heads 5, Tails 5"),
        (STUDENTS + "Total,5,5\nMean,1.7,1.7", COUNTS, "Heads 5, Tails 5"),
        (STUDENTS + "Subtotal,5,5\nDi,4,0\nSubtotal,4,0\nTotal,9,5", {}, "Heads 9, Tails 5"),
        ("No,Heads,Tails\n1,1,2\n2,2,1\n3,2,2\n4,5,5", {}, "Heads 10, Tails 10"),
        ("Rating,n,%\nGood,5,50%\nPoor,2,20%\nAverage,3,30%", {}, "Good 5, Poor 2, Average 3"),
        ("Throw 1,Throw 2,Total\n" + THROWS, {}, POOLED),
        ("Throw 1,Throw 2,Samen\n" + THROWS, {}, POOLED),
        ("Die 1,Die 2,Sum\n" + THROWS, {"column": "1-2"}, POOLED),
        ("Name,red,blue,Samen\nAl,9,3,12\nBo,0,7,7\nCy,4,4,8", COUNTS, "red 13, blue 14"),
        ("Red group\nBlue group\nBlue group", OBSERVED, "Red group 1, Blue group 2"),
        ("Green party\nLabour\nLabour", OBSERVED, "Green party 1, Labour 2"),
        ("Colour\nred\nblue\nred", OBSERVED, "red 2, blue 1"),
        ("Colour\nred\nred", {"outcomes": "Colour, red"}, "Colour 1, red 2"),
        ("Our survey\nColour\nred\nblue\nred", {}, "red 2, blue 1"),
        ("Timestamp,Score,Pet\n9:00,0 / 1,cat\n9:01,0 / 1,dog\n9:02,0 / 1,cat", {}, "cat 2, dog 1"),
        ("Time,Answer\n9:00,Total war\n9:01,Peace\n9:02,Peace", {}, "Total war 1, Peace 2"),
        ("Coin\n3    3\n6    3\n1    2\nName: count, dtype: int64", COUNTS, "1 2, 3 3, 6 3"),
        ("1    7\n0    3\nName: count, dtype: int64", COUNTS, "1 7, 0 3"),
        ("coin\nH    7\nT    3\nName: count, dtype: int64", {}, "H 7, T 3"),
        ("0    3\n1    6\n2    3\n3    1\nName: roll, dtype: int64", OBSERVED, "1 1, 3 2, 6 1"),
        ("0    H\n1    T\n2    H\nName: coin, dtype: object", {}, "H 2, T 1"),
        ("   side  count\n0     H      7\n1     T      3", {}, "H 7, T 3"),
        ("x\n 1  2  3 \n 8 12  9 ", {}, "1 8, 2 12, 3 9"),
        ("point up   point down\n61         39", {}, "point up 61, point down 39"),
        ("Name  Heads  Tails\nAl Li 6      4\nBo    3      7", {}, "Heads 9, Tails 11"),
        ("Kop;7\nMunt;3\nEindtotaal;10", {"outcomes": "Kop, Munt"}, "Kop 7, Munt 3"),
        ("Heads,Tails,Draw\n7,3,1", {}, "Heads 7, Tails 3, Draw 1"),
        ("red,green,blue\n1,2,3\n9,0,4", COUNTS | {"column": "1-3"}, "red 10, green 2, blue 7"),
        ("Yes,No,Maybe\n3,6,2", {}, "Yes 3, No 6, Maybe 2"),
        ("Name,Yes,No,Maybe\nAl,2,3,5\nBo,3,4,3\nCy,4,5,1", {}, "Yes 9, No 12, Maybe 9"),
        ("Name,Heads,Tails,Age\nAl,2,3,19\nBo,1,4,20\nCy,4,1,22", {}, "Heads 7, Tails 8"),
        ("Name,Roll 1,Roll 2\nAl,red,blue\nBo,blue,blue", {}, "red 1, blue 3"),
        ("Name  Colour\nAl    light grey\nBo    red\nCy    red", {}, "light grey 1, red 2"),
        ("Monday 5 October 2026\nH H T H", {}, "H 3, T 1"),
        ("red red blue red\nblue red\n\nCounted by hand", {}, "red 4, blue 2"),
        ("No\nYes\nYes", {}, "Yes 2, No 1"),
        ("0, 1, 1, 0, 1\nCounted by hand", {}, "1 3, 0 2"),
        ("Our blood groups\nA,O,A\nO,B,A", OBSERVED, "A 3, O 2, B 1"),
        ("Who Result\nAl red\nBo blue\nCy blue\nDi red\nEd red", {}, "red 3, blue 2"),
        ("red  green  light grey  red", {}, "red 2, green 1, light grey 1"),
        ("Our class\nName,0,1\nAl,3,7\nBo,4,6\nCy,4,6", COUNTS, "1 19, 0 11"),
        ("Name,Roll 1,Roll 2,Roll 3\nAl,0,1,1\nBo,0,0,0\nCy,0,0,0", OBSERVED, "1 2, 0 7"),
        ("0;1\n0;5", COUNTS, "1 5, 0 0"),
        ("# pets\ncat\ndog\ncat", {}, "cat 2, dog 1"),
        ("No,Result\n1,H\n2,T", {}, "H 1, T 1"),
        ("a,3\nb,4\na,2", {"column": [1, 2]}, "a 5, b 4"),
        ("x,y\nH,T\nH,H\nT,T", {"column": "B2:B3"}, "H 1, T 1"),
        ("Trial Toss\n1 B\n2 A\n3 AB", {}, "B 1, A 1, AB 1"),
        ("sum,n\n2,1\n3,4\n4,2", {}, "2 1, 3 4, 4 2"),
        ("red blue red\nblue red\nCounted by hand", {}, "red 3, blue 2"),
        ("red red blue\nfig sky tan\nblue red", {}, "red 3, blue 2, fig 1, sky 1, tan 1"),
        ("Kop Munt Kop\nKop Munt Kop\nMunt Munt Kop", {}, "Kop 5, Munt 4"),
        ("Experiment 3\n\nAB AB O\nO B O\n\nCollected on Monday", {}, "AB 2, O 3, B 1"),
        ("- H\n- T\n- H", {}, "H 2, T 1"),
        ("Date:;5/10/2026\n\nKeer;Wurf\n1;Munt\n2;Kop\n3;Kop", {}, "Kop 2, Munt 1"),
        ("Date:,5/10/2026\n\nKop,Munt\n9,11", {}, "Kop 9, Munt 11"),
        (
            "   Outcome  Frequency\n  point up          1\npoint down          3",
            {},
            "point up 1, point down 3",
        ),
        ("1  2  3  Total\n5  3  4  12\nSource: class 7b", {}, "1 5, 2 3, 3 4"),
        (
            "Name  Heads  Tails\nAl    6      4\nBo    3      7\n      9      11",
            {},
            "Heads 9, Tails 11",
        ),
        ("No,Kop,Munt,Total\n1,6,4,10\n2,2,8,10\n3,5,5,10", {}, "Kop 13, Munt 17"),
        ("Toss\n1\n0\n1\n1\n\nThanks", {}, "1 3, 0 1"),
        ("# by hand\n# on Monday\n7 heads and 3 tails", {}, "heads 7, tails 3"),
        ("Class 7b,5 October 2026\nTime,Pet\n9:00,cat\n9:01,dog", {}, "cat 1, dog 1"),
        ("Class 7b,5 October 2026\nred,green,blue\n3,4,5", {}, "red 3, green 4, blue 5"),
        ("Name,Age\n\nAl,10-19\n\nBo,20-29", {}, "10-19 1, 20-29 1"),
        ("Face,1,2,3\nCount,8,12,5\nPercent,32%,48%,20%\n\nBy Al", {}, "1 8, 2 12, 3 5"),
        ("Outcome\nno\nyes\nyes", {}, "yes 2, no 1"),
        ("Heads  Tails  Draw\n7  3  1", {}, "Heads 7, Tails 3, Draw 1"),
        ("0,1,Total\n8,12,20", {}, "1 12, 0 8"),
        ("RRGBRGRRB\n\nDone by Al and Bo", {}, "R 5, G 2, B 2"),
        ("coin\nH    7", {}, "H 7, T 0"),
        ("male\nfemale\nfemale\nmale", {}, "male 2, female 2"),
        ("6;2;2;6;3;3;3;1;1;3\n3;1;4;1;4;4;2;2;6;3", {}, "1 4, 2 4, 3 6, 4 3, 6 3"),
        ("Name Sequence\nAl 46264642\nBo 11355531", {}, "1 3, 2 2, 3 2, 4 3, 5 3, 6 3"),
        ("Name Sequence\nAl 01000110\nBo 11011111", {}, "1 10, 0 6"),
        ("Name  Results\nAl    6 1 4 2\nBo    3 5 6 6", {}, "1 1, 2 1, 3 1, 4 1, 5 1, 6 3"),
        ("Face,Total\n1,199\n0,1236", {}, "1 199, 0 1236"),
        ("Face\tHow many\n1\t3\n0\t4", {}, "1 3, 0 4"),
        ("Al: H, T, H, H\nBo: T, T, H, H", {}, "H 5, T 3"),
        ("Round 1: 2,5,4,6\nRound 2: 1,3,3,6", {}, "1 1, 2 1, 3 2, 4 1, 5 1, 6 2"),
        ("Al: 2 5 4 6\nBo: 1 3 3 6", OBSERVED, "1 1, 2 1, 3 2, 4 1, 5 1, 6 2"),
        ("Face: 1 2 3 4\nCount: 3 5 5 2", COUNTS, "1 3, 2 5, 3 5, 4 2"),
        ("Number of tosses,Number of heads\n40,23", {}, "heads 23, tails 17"),
        (",Heads,Tails\nObserved,23,17\nExpected,20,20", {}, "Heads 23, Tails 17"),
        ("Red,Green,Blue\n14,9,5\n50%,32%,18%", {}, "Red 14, Green 9, Blue 5"),
        (TALLIED.format(3), {}, "H 3, T 1"),
        (TENS + "Whole class,17,13", {}, "Heads 17, Tails 13"),
        (TENS + "Di,17,13", COUNTS, "Heads 34, Tails 26"),
        (TENS + "Di,17,13", COUNTS | {"column": "Heads, Tails, 1:4"}, "Heads 17, Tails 13"),
        (",Al,Bo,Total\nHeads,4,7,11\nTails,6,3,9\nTotal,10,10,20", {}, "Heads 11, Tails 9"),
        (",Al,Bo\nHeads,4,7\nTails,6,3", COUNTS, "Heads 11, Tails 9"),
        (NUMBERED + "Average,3", {}, "1 1, 2 1, 4 1, 5 1"),
        ("Name,Roll\nAl,3\nBo,6\nCy,3\nMean,4", {}, "3 2, 6 1"),
        ("Rating,n\nGood,5\nPoor,2\nTotal,7\nAverage,3.5", {}, "Good 5, Poor 2"),
        ("Good,15\nPoor,2\nAverage,8", {}, "Good 15, Poor 2, Average 8"),
        ("Toss 1: heads\nToss 2: tails\nToss 3: heads", {}, "heads 2, tails 1"),
        ("Coin\nH\nT\nH\nCoin\nT\nH", {}, "H 3, T 2"),
        ("yes no Yes YES no", {}, "yes 3, no 2"),
        ("AA,12\nAa,30\naa,13", {"outcomes": "aa, Aa, AA"}, "aa 13, Aa 30, AA 12"),
        ("a,b,Total\n2,5,7\n4,6,10\n1,3,4", COUNTS | {"column": "Total"}, "1 4, 2 7, 4 10"),
        ("Face,Al,Bo\n1,3,4\n2,5,9\n3,4,0", COUNTS | {"column": "1-3"}, "1 7, 2 14, 3 4"),
        ("kind,seen\nred,10000000\nblue,25000000", {}, "red 10000000, blue 25000000"),
        ("HTH\n, \tH", {}, "H 3, T 1"),
        ("Name,H,T\nSubtotal,9,11\nAl,6,4\nBo,3,7\nSubtotal,5,5\nCy,5,5", {}, "H 14, T 16"),
        ("Name,Samen,red,blue\nAl,12,9,3\nBo,7,0,7\nCy,8,4,4", COUNTS, "red 13, blue 14"),
        ("Option 1   5\nOption 2   9\nOption 3   4", {}, "Option 1 5, Option 2 9, Option 3 4"),
        ("Keer,Wurf\n1,H\n2,T\n3,H\n4,H\n6,T\n7,H\n8,H\n9,T\n10,H\n11,H", {}, "H 7, T 3"),
        ("Name,Heads,Tails,Edge\nAl,6,4,0\nBo,3,6,1", {}, "Heads 9, Tails 10, Edge 1"),
        (ROLLS, {}, POOLED),
        ("Our results\nplum\nfig\nfig", {}, "plum 1, fig 2"),
        ("Face 1 2 3 Total\nCount 8 12 5 25\nPercent 32% 48% 20% 100%", {}, "1 8, 2 12, 3 5"),
        ("1;11\n0;7", {}, "1 11, 0 7"),
        ("Yes  No  Total\n1  2  3", {}, "Yes 1, No 2"),
        ("Lab 2 results\nName  Yes  No\nAl    11   9\nBo    8    12", {}, "Yes 19, No 21"),
        ("Lab 2 results\nName 1 0\nAl 11 9\nBo 8 12", COUNTS, "1 19, 0 21"),
        ("Tuesday 6 October 2026\nred blue red red blue red", {}, "red 4, blue 2"),
        ("Tuesday 6 October 2026\nred;blue;red;red;blue;red", {}, "red 4, blue 2"),
        ("Our results\nName Got\nAl up\nBo up\nCy down\nDi down\nEd up", {}, "up 3, down 2"),
        ("Name Got\nAl up\nBo up\nCy down\nDi down\nEd up\nCounted by hand", {}, "up 3, down 2"),
        (
            "Time   Name  Your pet    Comments\n"
            "09:00  Al    cat         fine\n"
            "09:01  Bo    guinea pig\n"
            "09:02  Cy    cat         none\n"
            "09:03  Di    cat         good",
            {},
            "cat 3, guinea pig 1",
        ),
    ],
)
def test_one_shape_fits(text, given, counts):
    assert found(read_counts(text=text, **given)) == counts


TABLES = {
    "1    8\n2   12\n3    9": "1 8, 2 12, 3 9",
    "3 3\n6 5\n1 2": "1 2, 3 3, 6 5",
    "face count\n1 8\n2 12\n3 9": "1 8, 2 12, 3 9",
    "heads 7\ntails 3": "heads 7, tails 3",
    "pet         kept\ncat         3\nguinea pig  5": "cat 3, guinea pig 5",
    "Heads Tails\n7 3": "Heads 7, Tails 3",
    "red  green  blue\n3    4      5": "red 3, green 4, blue 5",
    "1  2  3  4\n8 12  9  5": "1 8, 2 12, 3 9, 4 5",
    "Face   1   2  3\nCount  8  12  9": "1 8, 2 12, 3 9",
    "Name  Heads  Tails\nAl    6      4\nBo    3      7": "Heads 9, Tails 11",
    # Lined up by eye: a cell may stand between two headings, or beside the one below it.
    "      Heads  Tails\nAl     3    4\nBo     2    6": "Heads 5, Tails 10",
    "          H  T\nEd      5  21\nCyril  22   9": "H 27, T 30",
    "        H   T\nFarouk   1   11\nDiana    23  7\nAl       15  0": "H 39, T 18",
    "1    2      3     4\n3     13     21     14": "1 3, 2 13, 3 21, 4 14",
}
TITLES = ["", "Results\n", "Our results\n", "Tuesday class, group 4\n", "Table 1: all we saw\n\n"]
FOOTERS = ["", "\nThanks", "\nSource: our class", "\nCounted by hand", "\nMade on 5 October 2026"]
FOOTERS += ["\nThat is all"]


@pytest.mark.parametrize("table", TABLES)
def test_an_aligned_table_is_read_despite_a_title_and_a_footer(table):
    for text in (title + table + footer for title in TITLES for footer in FOOTERS):
        if not text.startswith("Our results\n3 3"):  # two words over two columns may be headings
            assert found(read_counts(text=text, **COUNTS)) == TABLES[table], text


def test_a_gap_in_an_aligned_table_keeps_the_next_cell_in_its_column():
    ticks = "Name  Heads  Tails\nAl    1\nBo           1\nCy           1"
    assert found(read_counts(text=ticks)) == "Heads 1, Tails 2"


def test_headings_that_stand_over_the_wrong_columns_are_refused():
    with pytest.raises(ValueError, match="3 cells on line 2, but 2 in the header. Give each col"):
        read_counts(text="  Heads  Tails\nGwen  19  21\nAl     0   2", **COUNTS)


@pytest.mark.parametrize(
    ("text", "given", "right", "wrong"),
    [
        ("Die 1,Die 2,Total\n" + THROWS, {}, POOLED, "Die 1 20, Die 2 22"),
        ("First die,Second die\n" + ROLLS, {}, POOLED, "First die 20, Second die 22"),
        ("Wer,Die 1,Die 2\nAl,5,3\nBo,6,3", {}, "3 2, 5 1, 6 1", "Al 8, Bo 9"),
        ("left,right\n" + ROLLS, {"column": "1-2"}, POOLED, ""),
        ("left,right\n" + ROLLS, {"column": "1-2"}, "left 20, right 22", ""),
        ("roll\n3    3\n6    3\n1    2\n2    2\n4    1", {}, "1 2, 2 2, 3 3, 4 1, 6 3", ""),
        ("Name,Heads\nAl,6\nBo,4\nCy,6", {}, "4 1, 6 2", "Al 6, Bo 4, Cy 6"),
        ("Coin,Coin\nH,T\nH,H\nT,T\nH,T", {}, "H 1, T 3", ""),
        ("Coin,Coin\nH,T\nH,H\nT,T\nH,T", {"column": "Coin"}, "H 3, T 1", ""),
        ("Class,Best time\nA,noon\nB,dusk\nA,noon", {}, "noon 2, dusk 1", ""),
        ("Results\nWurf\nH\nH\nT", {}, "H 2, T 1", ""),
        (
            "Face,Al,Bo,Total\n1,4,6,10\n2,2,8,10\n3,6,1,7\n4,8,3,11",
            {},
            "1 10, 2 10, 3 7, 4 11",
            "",
        ),
        ("Name,Yes,No,Maybe\nAl,3,4,3\nBo,3,4,3\nCy,3,4,3", {}, "Yes 9, No 12, Maybe 9", ""),
        ("Wer,Wurf\nAl,0\nBo,1\nCy,0", {}, "1 1, 0 2", ""),
        ("Wer,Wurf\nAl,46264642\nBo,11355531", {}, "1 3, 2 2, 3 2, 4 3, 5 3, 6 3", ""),
        ("Land,Leute\nAB,46264642\nCD,11355531", {}, "AB 46264642, CD 11355531", ""),
        ("Week 3\nWurf\nKop\nKop\nMunt\nMunt\n\nCounted by hand", {}, "Kop 2, Munt 2", ""),
        ("1 red\n2 blue\n3 green", {}, "red 1, blue 2, green 3", ""),
        ("1 red\n2 blue\n3 green", {}, "red 1, blue 1, green 1", ""),
        (",Al,Bo\nHeads,12,11\nTails,8,9", {}, "Heads 23, Tails 17", ""),
        ("Colour,Bag 1,Bag 2\nRed,8,6\nGreen,4,5", {}, "Red 14, Green 9", ""),
        ("Red,Blue,Total\n2,5,7\n4,6,10\n1,6,7", {"column": "Total"}, "7 2, 10 1", ""),
        ("Colour,Count\nRed,14\nGreen,9\nMean,11.5", {}, "Red 14, Green 9", ""),
        ("HTHHTTHH\nGroup 4", {}, "H 5, T 3", ""),
        ("2 5 4 6 1 3 3 6\nGroup 4", OBSERVED, "1 1, 2 1, 3 2, 4 1, 5 1, 6 2", ""),
        (TALLIED.format(2), {}, "H 3, T 1", ""),
        (TALLIED.format(2), {}, "H 2, T 1", ""),
        ("Wer;x;y\nAl;4;6\nBo;7;3\nCy;6;4\nAlle;17;13", {}, "x 17, y 13", ""),
        ("Week 5\nheads 13\ntails 7", {"outcomes": "H, T"}, "H 13, T 7", ""),
        ("Time,Odds\n9:00,25%\n9:01,50%\n9:02,25%\n9:03,25%\n9:04,25%", {}, "25% 4, 50% 1", ""),
        ("Roll 1,Roll 2\n6,2\n3,5\n1,6\n10,13", {}, "1 1, 2 1, 3 1, 5 1, 6 2", ""),
        ("Toss,Result\n1,H\n2,T\n3,H\n4,H\n5,T\nHeads,3\nTails,2", {}, "H 3, T 2", ""),
        ("1 head\n2 tails", {}, "head 1, tails 2", ""),
        ("Green party\nLabour\nLabour", {}, "Green party 1, Labour 2", ""),
        ("red, green, blue", {}, "red 1, green 1, blue 1", ""),
        ("PFFPP FPPPF", {}, "P 6, F 4", ""),
        ("kzzk\nzkkkk\nzzk", {}, "K 7, Z 5", ""),
        ("Coin,Die\nH,3\nT,6\nH,3\nG,1\nT,3\nH,6", {}, "H 3, T 2, G 1", ""),
    ],
)
def test_several_fit_and_each_is_offered(text, given, right, wrong):
    readings = offers(text, **given)
    assert right in readings and wrong not in readings


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("roll\n4    9\n2    7\n6    5\nName: count, dtype: int64", "2 7, 4 9, 6 5"),
        ("3    3\n6    3\n1    2\nName: count, dtype: int64", "1 2, 3 3, 6 3"),
        ("Face,Ana,Ben\n1,3,4\n2,8,1\n3,0,7", "1 7, 2 9, 3 7"),
        ("Group,red,blue\n1,13,7\n2,12,8\n3,9,11", "red 34, blue 26"),
        ("0    3\n1    6\n2    3\n3    1\nName: roll, dtype: int64", "1 1, 3 2, 6 1"),
    ],
)
def test_the_likeliest_reading_is_offered_first(text, first):
    assert offers(text)[0] == first


@pytest.mark.parametrize(
    ("text", "counts", "settled"),
    [
        ("Kop;7\nMunt;3\nEindtotaal;10", "Kop 7, Munt 3, Eindtotaal 10", "Kop 7, Munt 3"),
        ("Kop;Munt;Samen\n7;3;10", "Kop 7, Munt 3, Samen 10", "Kop 7, Munt 3"),
        (STUDENTS + "Samen,5,5", "Heads 10, Tails 10", "Heads 5, Tails 5"),
        (STUDENTS + ",5,5", "Heads 5, Tails 5", "Heads 10, Tails 10"),
        ("plum\n" + "fig\npear\n" * 4, "fig 4, pear 4", "plum 1, fig 4, pear 4"),
        ("Week 3\nheads 7\ntails 3", "heads 7, tails 3, Week 3", "heads 7, tails 3"),
        ("cat\ndog\ncat\nThanks", "cat 2, dog 1, Thanks 1", "cat 2, dog 1"),
        ("Pet?\ncat\ncat\ndog\nAsked by hand", "cat 2, dog 1, Asked by hand 1", "cat 2, dog 1"),
        ("Allemaal;30\nJa;18\nNee;12", "Allemaal 30, Ja 18, Nee 12", "Ja 18, Nee 12"),
        ("Al,Bo,Cy\n3,6,3", "Al 3, Bo 6, Cy 3", "3 2, 6 1"),
        ("Al,red\nBo,blue\nCy,blue\nDi,grey", "blue 2, grey 1", "red 1, blue 2, grey 1"),
        ("Week 30\n\nred 63\nblue 9", "Week 30, red 63, blue 9", "red 63, blue 9"),
        ("red red blue\nfig sky tan", "red 2, blue 1", "red 2, blue 1, fig 1, sky 1, tan 1"),
        ("cat\ndog\ncat\n\nnone of these", "cat 2, dog 1", "cat 2, dog 1, none of these 1"),
        ("Al: 2546\nBo: 3612", "Al 2546, Bo 3612", "1 1, 2 2, 3 1, 4 1, 5 1, 6 2"),
        ("red,14\nblue,9\nTotal,23\nYear,2026", "red 14, blue 9, Year 2026", "red 14, blue 9"),
        ("Colour,n\nred,14\nblue,9\n\nYear,2026", "red 14, blue 9, Year 2026", "red 14, blue 9"),
        ("Colour,n\nred,14\nblue,4\nAverage,9", "red 14, blue 4, Average 9", "red 14, blue 4"),
        ("Wer,x\nAl,6\nBo,4\nCy,1", "Al 6, Bo 4, Cy 1", "1 1, 4 1, 6 1"),
        (TENS + "Di,17,13", "Heads 17, Tails 13", "Heads 34, Tails 26"),
        (NUMBERED + "Mittel,3", "1 1, 2 1, 3 1, 4 1, 5 1", "1 1, 2 1, 4 1, 5 1"),
        ("Type,n\nAA,12\nAa,30\naa,13", "Aa 55", "AA 12, Aa 30, aa 13"),
        ("roll\n3\n6\n3", "3 2, 6 1", "1 0, 2 0, 3 2, 4 0, 5 0, 6 1"),
    ],
)
def test_a_guess_comes_first_in_the_notes_with_the_argument_that_undoes_it(text, counts, settled):
    reading = read_counts(text=text)
    (arguments,) = offered(reading.notes[0])
    assert (found(reading), found(read_counts(text=text, **arguments))) == (counts, settled)


@pytest.mark.parametrize(
    ("text", "given", "counts", "settled"),
    [
        (TENS + "Mean,6,4", {"column": "1:5"}, "Heads 23, Tails 17", "Heads 17, Tails 13"),
        (TENS + "Di,17,13", COUNTS | {"column": "2-3"}, "Heads 34, Tails 26", "Heads 17, Tails 13"),
        ("Face,Al,Bo\n1,3,9\n2,8,6", {"column": "2-3"} | COUNTS, "Al 11, Bo 15", "1 12, 2 14"),
        ("Name,1,2,3\nAl,2,2,3\nBo,1,2,3", {"outcomes": "1-3"}, "1 3, 2 4, 3 6", "1 1, 2 3, 3 2"),
    ],
)
def test_an_argument_is_obeyed_even_if_doubted(text, given, counts, settled):
    reading = read_counts(text=text, **given)
    (arguments,) = offered(reading.notes[0])
    assert (found(reading), found(read_counts(text=text, **given | arguments))) == (counts, settled)


@pytest.mark.parametrize("first", ["Heads,1O", "Heads,ten", "Heads,?", "Heads,", "Edge,l2"])
@pytest.mark.parametrize("given", [{}, COUNTS])
def test_a_spoilt_first_count_is_no_heading(first, given):
    with pytest.raises(ValueError, match=r"line 1 is (not a number|missing)"):
        read_counts(text=f"{first}\nTails,12", **given)


@pytest.mark.parametrize("text", ["H\nT\nH\nH\nT\nG\nH", "red,14\ngreen,9.5\nblue,5"])
def test_no_remedy_cuts_off_the_good_rows_below_a_typo(text):
    with pytest.raises(ValueError) as refusal:
        read_counts(text=text)
    assert not any("column" in remedy for remedy in offered(str(refusal.value)))


def test_a_row_below_the_total_is_doubted_once():
    notes = read_counts(text=STUDENTS + "Total,5,5\nDi,1,3").notes
    assert sum("below the total" in note for note in notes) == 1


def test_an_unknown_heading_that_is_counted_is_doubted():
    text = "Wurf\nA\nB\nA\nB"
    reading = read_counts(text=text, **OBSERVED)
    assert found(reading) == "Wurf 1, A 2, B 2"
    (arguments,) = offered(reading.notes[0])
    assert found(read_counts(text=text, **arguments)) == "A 2, B 2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Toss\n0\n1\n1\n0\n1\n1\n0\n1\n1\n0\n100", r"'100' at position 11 \(line 12\)"),
        ("Toss\n0\n1\n1\n0\n1\n3", r"'3' at position 6 \(line 7\)"),
        ("Name,Tosses\nAl,HTHH\nBo,HTGH", "That row reads 'Bo HTGH'"),
        ("Roll 1,Roll 2\n6,2\n3,5\n1,6\n10,13", r"'10' at position 7 \(line 5\)"),
        ('c("H", "T", "H")', "looks like code"),
        ("[0 1 0 ... 0 1 1]", "not printed"),
        ("0     3\n1     4\n     ..\n98    1\n99    6\nLength: 100, dtype: int64", "not printed"),
        ("[[1, 0], [0, 1]]", "looks like code"),
    ],
)
def test_what_does_not_belong_is_refused_whatever_the_kind(text, message):
    for given in ({}, OBSERVED):
        with pytest.raises(ValueError, match=message):
            read_counts(text=text, **given)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Tosses\nAl,HTHH\nBo,HTH\nCy,TTHH",
        "Name,Toss 1,Toss 2,Toss 3,Toss 4\nAl,H,T,H,H\nBo,H,T,H,\nCy,T,T,H,H",
        "Name,Heads,Tails\nAl,3,1\nBo,2,1\nCy,2,2",
    ],
)
def test_a_short_row_is_named(text):
    assert re.search(r"4, but not line 3 \(3\) 'Bo ", read_counts(text=text).notes[0])


@pytest.mark.parametrize(
    ("data", "given", "counts"),
    [
        (["plum", "fig", "fig"], {}, "plum 1, fig 2"),
        (["Result", "Draw", "Draw"], {}, "Result 1, Draw 2"),
        (("H", None, "T", "H"), {}, "H 2, T 1"),
        ([1, 0, 1], {}, "1 2, 0 1"),
        ([7, 3], COUNTS | {"outcomes": "H, T"}, "H 7, T 3"),
        ([], {"outcomes": "H, T"}, "H 0, T 0"),
        ([("red", 3), ("blue", 9)], {}, "red 3, blue 9"),
        (np.array([True, False, True]), {}, "True 2, False 1"),
        (np.array([1, np.nan, 0, 1], np.float32), {}, "1 2, 0 1"),
        (np.array([["H", "T"], ["H", "H"]]), {}, "H 3, T 1"),
        ({"tails": 3, "heads": np.int64(7)}, {}, "heads 7, tails 3"),
        ({1: 1, 2: 2, 3: 3}, {}, "1 1, 2 2, 3 3"),
        ({"BP": 3, "Total": 5}, {"outcomes": "BP, Total"}, "BP 3, Total 5"),
        ({"Heads": 23, "Tails": 17, "Total": 40}, {}, "Heads 23, Tails 17"),
        ({"H": 5}, {}, "H 5, T 0"),
    ],
)
def test_python_collections(data, given, counts):
    assert found(read_counts(data, **given)) == counts


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([7, 3], "ambiguous"),
        ({"H": -1, "T": 3}, "negative"),
        ({"H": 0.7, "T": 0.3}, "not a whole number"),
        ({"H": "many", "T": "few"}, "not a number"),
        ({"BP": 3, "Total": 5}, "Say outcomes='BP, Total'"),
        ({"Total": 5}, "no counts"),
        ({"H", "T"}, "not set"),
        (np.zeros((2, 2, 2)), "not ndarray"),
        ([], "empty"),
        (7, "not int"),
    ],
)
def test_collections_that_are_refused(data, message):
    with pytest.raises(ValueError, match=message):
        read_counts(data)


def test_pandas():
    pandas = pytest.importorskip("pandas")
    rolls = pandas.Series([3, 6, 1, 1, 4, 6, 2, 6, 5, 3, 3, 2], name="roll")
    right = "1 2, 2 2, 3 3, 4 1, 5 1, 6 3"
    for data in (
        rolls,
        rolls[::-1],
        rolls.astype("category"),
        rolls.value_counts(),
        rolls.to_frame(),
        rolls.to_frame()[::-1],
        rolls.sample(frac=1, random_state=1).to_frame(),
        rolls.value_counts().to_frame(),
        rolls.to_frame().value_counts(),
        rolls.rename(None).value_counts().to_frame(),
    ):
        assert found(read_counts(data)) == right
    assert found(read_counts(text=str(rolls.value_counts()), **COUNTS)) == right
    assert found(read_counts(text=str(rolls), **OBSERVED)) == right
    assert found(read_counts(pandas.Series(["H", pandas.NA, "T", "H"]))) == "H 2, T 1"
    tossed = pandas.Series([*"TTTH"]).value_counts().to_frame()
    assert found(read_counts(tossed, outcomes="H, T")) == "H 1, T 3"
    students = pandas.DataFrame({"H": [6, 3, 9], "T": [4, 7, 11]}, index=["Al", "Bo", "Total"])
    assert found(read_counts(students)) == "H 9, T 11"
    assert found(read_counts(pandas.Series({"cat": 3, "dog": 9}))) == "cat 3, dog 9"
    assert found(read_counts(pandas.Series([0, 1, 1]).value_counts(sort=False))) == "1 2, 0 1"
    with pytest.raises(ValueError, match="not a whole number"):
        read_counts(rolls.value_counts(normalize=True))
