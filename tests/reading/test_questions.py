"""Data that can mean two things, or are wrong, raise a question that names what settles it."""

import pytest

from bayesinv import read_counts
from tests.reading.advice import found, offered

pytestmark = pytest.mark.filterwarnings("error")

FORM = "Timestamp,Name,Coin,Die\n9:00,Al,Tails,3\n9:01,Bo,Heads,6\n9:02,Cy,Heads,3"
STUDENTS = "Name,Heads,Tails\nAl,4,6\nBo,7,3\nCy,6,4\n"

# The text, what the question must say, and the counts that one of its answers must give.
SETTLED = [
    # Columns
    (FORM, "'Coin', 'Die'", "Heads 2, Tails 1"),
    (FORM, "column='Die'", "1 0, 2 0, 3 2, 4 0, 5 0, 6 1"),
    ("Name,Age,Coin\nAl,19,H\nBo,20,T", "'Age', 'Coin'", "H 1, T 1"),
    ("Coin,Coin\nH,T\nH,H\nT,T\nH,T", "column=2", "H 1, T 3"),
    ("Face,Al,Bo\n1,3,4\n2,8,1\n3,0,7", "several ways", "1 7, 2 9, 3 7"),
    ("face,white,red\n1,32,34\n2,35,36\n3,28,31", "column='red'", "1 34, 2 36, 3 31"),
    ("red,white\n1,6\n2,2\n5,3\n4,1", "several ways", "1 2, 2 2, 3 1, 4 1, 5 1, 6 1"),
    (",Al,Bo\nHeads,12,11\nTails,8,9", "several ways", "Heads 23, Tails 17"),
    ("Die 1,Die 2,Total\n5,3,8\n6,3,9\n2,1,3\n1,4,5", "several", "1 2, 2 1, 3 2, 4 1, 5 1, 6 1"),
    ("Name,red,blue,Samen\nAl,9,3,12\nBo,5,7,12", "total of the others", "red 14, blue 10"),
    # Observations or counts
    ("3 5 2 4 6 1", "kind='counts'", "1 3, 2 5, 3 2, 4 4, 5 6, 6 1"),
    ("Al,6\nBo,4\nCy,1", "several ways", "Al 6, Bo 4, Cy 1"),
    ("Al,6\nBo,4\nCy,1", "several ways", "1 1, 2 0, 3 0, 4 1, 5 0, 6 1"),
    ("Name,Heads\nAl,6\nBo,4\nCy,6", "add a column", "1 0, 2 0, 3 0, 4 1, 5 0, 6 2"),
    ("H,T\n4,6\n9,11\n15,15\n21,19", "running totals", "H 21, T 19"),
    # Lines that may be no data
    ("heads,7\ntails,3\nYear,2026", "'Year' on line 3", "heads 7, tails 3"),
    ("Kopf,7\nZahl,3\nJahr,2026", "'Jahr' on line 3", "Kopf 7, Zahl 3"),
    ("Week 3\nheads 7\ntails 3", "Line 1", "heads 7, tails 3"),
    ("red,14\nblue,9\n\nLabs,12", "line 4 may be a note", "red 14, blue 9"),
    ("red,14\nblue,9\n\nlilac,12", "line 4 may be a note", "red 14, blue 9, lilac 12"),
    ("Colour,n\nred,14\nblue,4\nAverage,9", "may be a note", "red 14, blue 4"),
    ("Kop;7\nMunt;3\nEindtotaal;10", "Line 3 may be a total", "Kop 7, Munt 3"),
    (STUDENTS + "Klasse,17,13", "Line 5 may be a total", "Heads 17, Tails 13"),
    (STUDENTS + "Di,17,13", "Line 5 may be a total", "Heads 34, Tails 26"),
    (STUDENTS + "Klasse,17,14", "Line 5 may be a total", "Heads 17, Tails 13"),
    (STUDENTS + "Gruppe A,17,13\nDi,5,5", "Line 5 may be a total", "Heads 22, Tails 18"),
    ("side,count\nheads,7\ntails,3\nTotal,11", "line 4 is 11.*adds up to 10", "heads 7, tails 3"),
    ("Pet\ncat\ncat\ndog\nAsked by hand", "may be a note", "cat 2, dog 1"),
    ("Trial,Roll\n1,5\n2,6\n3,4\nSnitt,5", "Line 5", "1 0, 2 0, 3 0, 4 1, 5 1, 6 1"),
    ("plum\nfig\nfig", "may be a header", "plum 1, fig 2"),
    ("Obst\nFeige\nBirne\nFeige", "may be a header", "Feige 2, Birne 1"),
    # Slips
    ("Name,Tosses\nAl,HTHH\nBo,HTGH", "'HTGH' on line 3 has 'G' at position 3", "H 3, T 1"),
    ("Name Tosses\nAl HTHH\nBo HXGH\nCy TT", "'HXGH' on line 3", "H 3, T 3"),
    ("Name,Tosses\nAl,HTHH\nBo HTHH\nCy,TT", "'HTHH' in another column", "H 3, T 3"),
    ("HTGH\nHTHH\nTTHH", "line 1", "H 5, T 3"),
    ("Colour\ngreen\nred\ngren\ngreen\nred", "'gren' on line 4.*'green'", "green 2, red 2"),
    ("Colour\nred\nblue\nred;blue\nblue", "not be one answer", "red 1, blue 2"),
    ("heads\ntails\nedge\nheads", "'edge' on line 3", "H 2, T 1, edge 1"),
    ("Name,Heads,Tosses\nAl,6,10\nBo,15,10", "Line 3 has more Heads", "Heads 6, tails 4"),
    # Outcomes
    ("HH HT TT HT", "two coins", "HH 1, HT 2, TH 0, TT 1"),
    ("Type,n\nAA,12\nAa,30\naa,13", "one outcome or several", "AA 12, Aa 30, aa 13"),
    ("Region\nEU\nNA\nAS\nEU", "'NA' may be an outcome", "EU 2, AS 1, NA 1"),
    ("1 2 3 4 5 3 2 1", "no 6", "1 2, 2 2, 3 2, 4 1, 5 1, 6 0"),
    ("Time,How was it?\n9:00,2\n9:01,4\n9:02,3", "no 1 and no 5", "1 0, 2 1, 3 1, 4 1, 5 0"),
    ("Siblings\n0\n1\n1\n3\n1\n0\n0", "no 2", "0 3, 1 3, 2 0, 3 1"),
]


@pytest.mark.parametrize(("text", "message", "counts"), SETTLED)
def test_a_question_names_the_arguments_that_settle_it(text, message, counts):
    with pytest.raises(ValueError, match=message) as question:
        read_counts(text=text)
    readings = []
    for arguments, gives in offered(str(question.value)):
        if gives != "a further question":
            readings.append(found(read_counts(text=text, **arguments)))
    assert counts in readings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("side,count\nheads,n/a\ntails,3", "'n/a' on line 2 is not a count"),
        ("pet,kept\ncat,about 3\ndog,3\nrat,1", "'about 3' on line 2"),
        ("side,count\nheads,7\ntails,", "line 3 is missing"),
        ("side,count\nheads,7\n,2\ntails,4", "line 3 has no label"),
        ("side,count\nheads,0.7\ntails,0.3", "'0.7' on line 2 is not a count"),
        ("side;count\nheads;5,067\ntails;3", "thousands or a fraction"),
        ("side,count\nsame,178,079\nother,12", "Line 2 has more cells"),
        ("party,percent\nA,60\nB,40", "percentages"),
        ("Name,Heads,Tails\nAl,6,4\nBo,5,", "line 3 is missing"),
        ("Name,Heads,Tails,Edge\nAl,6,4,-\nBo,5,5,-", "'-' on line 2 is not a count"),
        ("1,2,3,4\n8,12,9,", "line 2 is missing"),
        ('name,pet\nAl,"cat\nBo,dog\nCy,cat', "quotation mark on line 2"),
        ("3 6 1 1 4 6 2 6 3 1\n4 44 2 6", "'44' on line 2"),
        ("Roll\n3\n6\n1\n1\n4\n6\n2\n6\n3\n1\n5\n7", "'7' on line 13"),
        ("0 1 1 0 1 1 0 1 11 0 1 0", "'11'"),
        ("roll\nsix\n1\n4\n1", "'six' on line 2"),
        ("Name,Tosses\nAl,HTHH\nBo,had no coin\nCy,HHTT", "'had no coin' on line 3"),
        ("red,white,count\n1,1,547\n1,7,587\n2,1,609", "several ways"),
        ("Colour\nyellow\nblue\nyelo\nyellow", "'yelo' on line 4"),
        ("Colour\nred\nblue\nColour\nblue\nred", "may be a header"),
        ("Name,Height\nAl,1.72\nBo,1.80\nCy,1.72", "not all whole"),
        ("12 heads out of 10", "more heads than tosses"),
        ("['H', 'T', 'H']", "looks like code"),
        ("Name,Heads,Tails\n", "no data"),
        (" \n,,\n", "empty"),
    ],
)
def test_what_is_wrong_is_refused_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        read_counts(text=text)


def test_a_slip_is_quoted_however_long_its_row_and_names_no_one():
    tosses = "HT" * 100 + "G" + "H" * 100
    with pytest.raises(ValueError, match="HTHTGHHH.*position 201") as question:
        read_counts(text=f"Email,Name,Tosses\na@b.org,Al,HTHH\nbo@b.org,Bo Li,{tosses}")
    assert "Bo Li" not in str(question.value) and "@" not in str(question.value)


def test_going_on_without_a_slip_does_not_let_a_total_in():
    with pytest.raises(ValueError, match="Line 6 may be a total"):
        read_counts(text=STUDENTS + "Di,x,5\nKlasse,17,13", skip=5)
