"""One small profile as people and programs save it, and tables that are damaged."""

import io
import json

import numpy as np

POINTS = [(0, 1), (1.5, 0.8), (2, 0.45), (4, 0.1)]
VALUES = [(0, 1), (1, 0.8), (2, 0.45), (3, 0.1)]
ROWS = "0,1\n1.5,0.8\n2,0.45\n4,0.1\n"
CLEAN = "r,value\n" + ROWS
SPACED = ROWS.replace(",", " ")
TABBED = ROWS.replace(",", "\t")
EUROPEAN = ROWS.replace(",", ";").replace(".", ",")
SWAPPED = "1,0\n0.8,1.5\n0.45,2\n0.1,4\n"
LABELLED = "Ring,Radius,Level\nA,0,1\nB,1.5,0.8\nC,2,0.45\nD,4,0.1\n"
WIDE = "0,9,1\n1.5,8,0.8\n2,7,0.45\n4,6,0.1\n"


def saved_by_numpy(rows, **options):
    file = io.BytesIO()
    np.savetxt(file, rows, **options)
    return file.getvalue()


SAME_POINTS = {
    "no header or last line ending": ROWS.strip(),
    "CR LF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "a byte-order mark before a number": "\ufeff" + ROWS,
    "UTF-16 LE": ("\ufeffr (µm)\tI\r\n" + TABBED).encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff半径\t值\r\n" + TABBED).encode("utf-16-be"),
    "a Windows code page": ("Radius (µm);Intensität\n" + EUROPEAN).encode("cp1252"),
    "Shift JIS": ("半径,表示\n" + ROWS).encode("shift_jis"),
    "tabs and decimal commas": TABBED.replace(".", ","),
    "spaces and decimal commas": SPACED.replace(".", ","),
    "semicolons and points": ROWS.replace(",", ";"),
    "quoted decimal commas": 'r,v\n0,1\n"1,5","0,8"\n2,"0,45"\n4,"0,1"\n',
    "three decimals after a comma": "0,000;1,000\n1,500;0,800\n2,000;0,450\n4,000;0,100\n",
    "three quoted decimals": '"0,000","1,000"\n"1,500","0,800"\n2,"0,450"\n4,"0,100"\n',
    "all quoted": '"r","v"\n"0","1"\n"1.5","0.8"\n"2", "0.45" \n"4","0.1"\n',
    "Excel's separator line": "sep=;\nr;v\n" + EUROPEAN,
    "spaces around cells": " 0 , 1\n 1.5,\t0.8\n2, 0.45 \n\u00a04,0.1\u00a0\n",
    "columns lined up with tabs": "radius\tv\n0\t\t1\n1.5000\t0.8\n2\t\t0.45\n\t4\t0.1\n",
    "tabs and spaces mixed": "0\t1\n1.5   0.8\n  2 \t 0.45\n4 0.1\n",
    "per cent": "0,100%\n1.5,80 %\n2,45.0%\n4,10%\n",
    "per cent between spaces": "0 100 %\n1.5 80 %\n2 45 %\n4 10 %\n",
    "French per cent": "0;100\u202f%\n1,5;80\u00a0%\n2;45 %\n4;10,0 %\n",
    "ways to write a number": "\u22120,1.\n+1.5,.8\n2E+000,4.5e\u22121\n04,1.0D-01\n",
    "any order": "2,0.45\n4,0.1\n0,1\n1.5,0.8\n",
    "a repeated row": ROWS + "2.0,0.45\n",
    "blank rows": "\n\nr,v\n\n0,1\n,\n1.5,0.8\n  \n2,0.45\n\n4,0.1\n,\n,\n",
    "empty cells": "r,v\n0,1\n1,\n1.5,0.8\n,0.7\n2,0.45\n3\n4,0.1\n5,\n",
    "empty columns": ",,,\n,r,,v,\n,0,,1,\n,1.5,,0.8,\n,2,,0.45,\n,4,,0.1,\n",
    "a title and details": "Lens 3, 50 mm, f/1.4\nDate,2024-03-01\nSize,512,512\n\n" + CLEAN,
    "a title that starts with a number": "50 mm lens at f 2\n\n" + SPACED,
    "a date for a title": "12 March 2024\nr v\n" + SPACED,
    "details and a blank line": "Lens,A\nExposure,10\n\n" + ROWS,
    "a year for a title": "2024\n" + CLEAN,
    "details and no header": "Exposure,10\n" + ROWS,
    "details with colons": "Lens:,A\nExposure:,10\n" + ROWS,
    "stray quotes": '"Big" 2" lens\n"unclosed\n' + ROWS,
    "a line break in a name": '"Radius\n(mm)","Relative\r\nvalue"\n' + ROWS,
    "units": "r,value\nmm,1/sr\n" + ROWS,
    "a number for a name": "Lens,A\nr,550\n" + ROWS,
    "comments": "# 1,2,3\n0,1 # centre\n% 9,9\n1.5,0.8\n// x\n#3,0.3\n2,0.45\n####\n4,0.1\n",
    "remarks between spaces": "0 1 # at 0 mm\n1.5 0.8\n2 0.45 #knee\n4 0.1\n",
    "footers": CLEAN + "\nTotal,2.35\nMean,0.59\n4 rows exported\n25.12.2024\n",
    "notes": 'r,v,note\n0,1,centre\n1.5,0.8,"a, b"\n2,0.45,5" off\n4,0.1,\n',
    "labels": "name,r,v\nA,0,1\nB,1.5,0.8\nC,2,0.45\nD,4,0.1\nTotal,7.5,2.35\n",
    "labels under a date": "12 March 2024\n" + LABELLED.replace(",", " "),
    "some labels": "centre,0,1\n,1.5,0.8\n,2,0.45\nedge,4,0.1\n",
    "labels that sound like totals": "".join(f"mean,{row}\n" for row in ROWS.split()),
    "time stamps": "".join(f"2024-03-01 12:00:00,{row}\n" for row in ROWS.split()),
    "a code fence": "```csv\n" + CLEAN + "```\n",
    "radius second": "value,R\n" + SWAPPED,
    "radius second, with units": "Counts,Distance (mm)\n1/s,mm\n" + SWAPPED,
    "radius second, before a total": "value,radius\n" + SWAPPED + "Total,7.5\n",
    "radius second, between spaces": "Gray value  Radius (px)\n" + SWAPPED.replace(",", " "),
    "radius in both names": "Radius,R\n" + ROWS,
    "a name that starts with r": "x,response\n" + ROWS,
    "a comment that ends in radius": "# by radius\nx y\n" + SPACED,
    "numpy": saved_by_numpy(POINTS, header="r value", footer="end"),
    "numpy, radius second": saved_by_numpy(np.fliplr(POINTS), delimiter=",", header="value r"),
    "a comment that ends in R": "# Filter: R\n" + SPACED,
    "a detail that ends in radius": "Sorted by:,radius\n" + ROWS,
    "a title with a distance": "Vignetting, distance 3 m\nImage height,Illumination\n" + ROWS,
    "a title with a distance, and no header": "Vignetting, distance 3 m\n" + ROWS,
    "relative illumination": "Field,R.I.\n" + ROWS,
    "a reflectance": "Height,R (%)\n" + ROWS,
    "radial distance second": "Intensity,Radial distance (mm)\n" + SWAPPED,
    "radius second, in a comment above units": "# v,radius\nV,mm\n" + SWAPPED,
    "a remark after quotes": ROWS.replace("0.8", '"0.8" # knee'),
    "radius second, in a rare unit": "I,r_kpc\n" + SWAPPED,
    "radius second and falling": "v,r\n" + "\n".join(reversed(SWAPPED.split())),
    "Markdown": "| r | v |\n|:--|--:|\n" + "".join(f"| {r} | {v} |\n" for r, v in POINTS),
    "Markdown, radius second": "v | r\n--- | ---\n" + SWAPPED.replace(",", " | "),
    "numpy's scalars": "".join(f"np.float64({r}),np.float32({v})\n" for r, v in POINTS),
    "a numpy scalar in the last row": ROWS.replace("4,0.1", "np.int64(4),np.float64(0.1)"),
    "a JSON file": json.dumps(POINTS, indent="\t") + "\n",
    "a JSON file between comments": f"// lens 3\r\n```json\r\n{json.dumps(POINTS)}\r\n```\r\n",
    "a JSON file of records": json.dumps([{"v": v, "r (µm)": r} for r, v in POINTS]),
    "a Python list": str([(f"np.float64({r})", v) for r, v in POINTS]).replace("'", ""),
    "sections in brackets": "[Data]\n" + ROWS + "[End]",
    "ditto marks": "r,v,note\n" + ROWS.replace("\n", ',"\n'),
    "a grand total": f"{LABELLED}Grand Total,7.5,2.35\n",
    "an average": f"{LABELLED}Avg.,1.875,0.5875\n",
    "ImageJ's summary": f"{LABELLED}Mean,1.9,0.6\nSD,1.7,0.4\nMin,0,0.1\nMax,4,1\n",
    "a summary that starts with the least": f"{LABELLED}min,0,0.1\nmax,4,1\nmedian,1.7,0.6\n",
    "a label that could be a summary's": LABELLED.replace("B,", "max,"),
    "a long preamble": "".join(f"Setting {i},{i}\n" for i in range(3000)) + "\n" + CLEAN,
    "pandas series": ",0\n" + ROWS,
    "ImageJ": "Distance_(pixels)\tGray_Value\r\n" + TABBED,
    "Origin": "Radius\tIntensity\nmm\ta.u.\n\tsample 2\n" + TABBED + "--\t--\n",
    "Zemax": (
        "\ufeffRelative Illumination Data\r\n\r\nFile : C:\\a 2.zmx\r\nDate : 3/1/2024\r\n\r\n"
        "Wavelength: 0.550000 µm\r\nField values are in Millimeters\r\n\r\n"
        "     Y Field\t    Rel. Ill\r\n" + "".join(f"  {r:.6E}\t  {v:.6E}\r\n" for r, v in POINTS)
    ).encode("utf-16-le"),
}

SAME_VALUES = {
    "bare": "1\n0.8\n0.45\n0.1",
    "a title and a footer": "Messung 3\n\nGray Value\n\n1\n0.8\n# knee\n0.45\n0.1\n\nend of data\n",
    "decimal commas": "1\n0,8\n0,45\n0,1\n",
    "decimal commas on every line": "1,0\n0,8\n0,45\n0,1\n",
    "decimal commas under a name": "Wert\r\n1,00\r\n0,80\r\n0,45\r\n0,10\r\n",
    "quoted decimal commas": '1\n"0,8"\n"0,45"\n"0,1"\n',
    "per cent": "100 %\n80 %\n45 %\n10 %\n",
    "labels": "ring,value\nA,1\nB,0.8\nC,0.45\nD,0.1\nSum,2.35\n",
    "notes": "value,status\n1,checked\n0.8,checked\n0.45,checked\n0.1,checked\n",
    "a list in brackets": "[1, 0.8,\n 0.45, 0.1]",
    "a date for a title": "12 March 2024\nGain\n1\n0.8\n0.45\n0.1\n",
    "an empty second column": "1,\n0.8,\n0.45,\n0.1,\n",
}

CHOSEN = {
    "numbers": ("1,3", WIDE),
    "names in any case": (" RADIUS , gain ", "Radius,Noise,Gain\n" + WIDE),
    "names without their units": ("radius,gain", "Radius_[px],Noise,Gain (dB)\n" + WIDE),
    "names above units and below groups": ("r,b", "Where,What,\nr,a,b\nmm,V,V\n" + WIDE),
    "names that differ by case": ("r,R", "r,x,R\n" + WIDE),
    "a name with a comma": ('1,"gain, dB"', 'r,x,"gain, dB"\n' + WIDE),
    "a name that is a number": ("r,550", "r,450,550\n" + WIDE),
    "a name that is not ASCII": ("1,Güte à", "r,x,Güte à\n" + WIDE),
    "names in a comment": ("r,v", "# r x v\n" + WIDE.replace(",", " ")),
    "names with spaces": (
        "Y Field,Rel. Ill",
        "Y Field   F/#   Rel. Ill\n" + WIDE.replace(",", " "),
    ),
    "against the header": ("2,1", "r,v\n" + SWAPPED),
    "text in another column": ("1,3", WIDE.replace("8,", "#N/A,", 1)),
    "an empty cell between tabs": ("1,3", WIDE.replace(",8,", ",,").replace(",", "\t")),
    "series in turn between tabs": ("r,b", "r\ta\tb\n1\t7\n" + TABBED.replace("\t", "\t\t")),
    "pandas": ("r,v", ",r,v\n0,0,1\n1,1.5,0.8\n2,2,0.45\n3,4,0.1\n"),
    "pandas with no names": ("2,3", ",0,1\n0,4,0.1\n1,1.5,0.8\n2,2,0.45\n3,0,1\n"),
    "a quoted number is a name": ('r,"2"', "r,4,2\n" + WIDE),
    "a quoted number among wider rows": ('1,"1.4"', "height,2.8,1.4\n" + WIDE),
    "quoted names between spaces": (
        "radius,grey level",
        '"radius (px)" "sd" "grey level"\n' + WIDE.replace(",", " "),
    ),
    "a header one cell short": ("r,v", "r\tv\n1\t0\t1\n2\t1.5\t0.8\n3\t2\t0.45\n4\t4\t0.1\n"),
    "pandas as printed": ("r,v", "     r     v\n0  0.0  1\n1  1.5  0.8\n2  2  0.45\n3  4  0.1\n"),
    "Markdown": (
        "r,gain",
        "| r | sd | gain |\n|---|---|---|\n"
        + "".join(f"| {row.replace(',', ' | ')} |\n" for row in WIDE.split()),
    ),
    "IPAC": (
        "r,gain",
        "\\fixlen = T\n|  r   |  sd  | gain |\n|double|double|double|\n| mm | | |\n"
        + WIDE.replace(",", "   "),
    ),
    "ImageJ's summary beside row numbers": (
        "X,Mean",
        " \tLabel\tX\tMean\n"
        + "".join(f"{i + 1}\t\t{r}\t{v}\n" for i, (r, v) in enumerate(POINTS))
        + "5\tMean\t1.9\t0.6\n6\tSD\t1.7\t0.4\n7\tMin\t0\t0.1\n8\tMax\t4\t1\n",
    ),
    "a column that starts late": (
        "r,v",
        "t,r,v\n" + "7,,\n" * 3000 + "".join(f"7,{row}\n" for row in ROWS.split()),
    ),
    "R write.csv": ("r,v", '"","r","v"\n"1",0,1\n"2",1.5,0.8\n"3",2,0.45\n"4",4,0.1\n'),
    "R write.table": ("r,v", '"r" "v"\n"1" 0 1\n"2" 1.5 0.8\n"3" 2 0.45\n"4" 4 0.1\n'),
}

LARGE_NUMBERS = {
    "commas": '0,"1,234,567"\n1,"1,234.5"\n2,"1,200"\n3,950\n',
    "commas between tabs": "0\t1,234,567\n1\t1,234.5\n2\t1,200\n3\t950\n",
    "points": "0;1.234.567\n1;1.234,5\n2;1.200\n3;950\n",
    "spaces": "0;1\u00a0234\u00a0567\n1;1\u202f234,5\n2;1 200\n3;950\n",
    "apostrophes": "0;1'234'567\n1;1\u2019234.5\n2;1'200\n3;950\n",
}

# The table, the line to be named, and words of the cause.
DAMAGED = {
    "one radius with two values": (CLEAN + "1.5,0.7\n", 6, "line 3"),
    "the same in whole numbers": ("0,1\n1,5\n1,6\n", 3, "line 2"),
    "the same under a comment header": ("# r,v\n0,1\n0,2\n1,3\n1,4\n", 3, "line 2"),
    "text for a value": ("0,1\n1,oops\n2,0.5\n", 2, "oops"),
    "text for a radius": ("0,1\nedge,0.7\n2,0.5\n", 2, "edge"),
    "a second header": (CLEAN + "\nr,value\n5,0\n", 7, "not a number"),
    "a subtotal": ("0,1\nTotal,1\n2,0.5\n", 2, "Total"),
    "an error in the first row": ("0,#DIV/0!\n1,1\n2,0.5\n", 1, "#DIV/0!"),
    "an error in the last row": (CLEAN + "5,#N/A\n", 6, "#N/A"),
    "an error in every row": ("r,v\n0,#REF!\n1,#REF!\n", 2, "#REF!"),
    "an error for a radius": ("0;1\n#WERT!;0,7\n2;0,5\n", 2, "#WERT!"),
    "an error between spaces": ("0 1\n1 0.7\n2 #N/A\n", 3, "#N/A"),
    "words in the last row": (SPACED + "5 not measured\n", 5, "not"),
    "NaN": (saved_by_numpy([(0, 1), (1, np.nan), (2, 0)]), 2, "nan"),
    "infinity": ("0,inf\n1,1\n2,0\n", 1, "inf"),
    "overflow": ("0,1\n1,1e999\n", 2, "too large"),
    "hexadecimal": ("0,1\n1,0x10\n", 2, "0x10"),
    "text just under the header": ("r,v\ncentre,1\n1,0.5\n2,0\n", 2, "centre"),
    "text just under a comment header": ("# r v\ncentre 1\n1 0.5\n2 0\n", 2, "centre"),
    "a slip in the first radius": ("0..,1\n1,0.5\n2,0\n", 1, "0.."),
    "a slip in the last radius": (ROWS + "5x,0\n", 5, "5x"),
    "another separator in the last row": (ROWS + "5;0\n", 5, "separator"),
    "another separator in the first row": ("0 1\n1,0.5\n2,0.1\n3,0.0\n", 1, "separator"),
    "units on every value": ("0,1 V\n1,0.5 V\n", 1, "1 V"),
    "decimal commas beside notes": ("v   n\n1   a\n" + "0,8   b\n" * 4, 3, "8   b"),
    "a count just under lone values": ("1\n0.5\n2 rows exported\n", 3, "remark"),
    "units on every radius": ("0 mm,1\n1 mm,0.5\n", 1, "0 mm"),
    "no values": ("r,v\n0,\n1,\n", 1, "only column 1"),
    "no radii": ("r,v\n,1\n,0.5\n", 1, "only column 2"),
    "a blank line between lone values": ("1\n0.8\n\n0.1\n", 3, "gap"),
    "a blank line and a comment between lone values": ("1\n\n# x\n0.1\n", 3, "gap"),
    "an empty cell between lone values": ("A,1\nB,\nC,0.1\n", 2, "gap"),
    "an error between lone values": ("1\n#N/A\n0.1\n", 2, "#N/A"),
    "an error for the first lone value": ("v\n#DIV/0!\n0.5\n0.1\n", 2, "#DIV/0!"),
    "NaN for the last lone value": ("1\n0.5\nnan\n", 3, "nan"),
    "a missing first lone value": ('v\n""\n0.5\n0.1\n', 2, "gap"),
    "a word before the first lone value": ("v\nabout 1\n0.5\n0.1\n", 2, "about"),
    "a bound for the last lone value": ("1\n0.5\n<0.01\n", 3, "<0.01"),
    "full-width digits": ("\uff10\t1\n1\t0.5\n2\t0\n", 1, "\uff10"),
    "words for every value": ("0,high\n1,low\n", 1, "high"),
    "an error above a note": ("0,#DIV/0!\nnote\n1,0.5\n2,0\n", 1, "#DIV/0!"),
    "a comma among semicolons": ("r;v\n0;1\n1;0,5\n2,3\n", 4, "separator"),
    "rows on one line": ("0,1;100,0", 1, "line of their own"),
    "lone counts": ("Counts\n1,200\n1,100\n1,050\n", 2, "thousands"),
    "quoted thousands": ('r,v\n0,950\n1,"1,200"\n', 3, "thousands"),
    "quoted thousands alone": ('0,"2,500"\n1,"1,200"\n', 1, "thousands"),
    "bare thousands": ("r,v\n0,1,200\n1,950\n", 2, "thousands"),
    "bare thousands with no header": ("0,950\n1,1,200\n", 2, "thousands"),
    "bare decimal commas": ("r,v\n0,1\n1,0,8\n", 3, "decimal comma"),
    "counts between tabs": ("0\t1,200\n1\t950\n", 1, "thousands"),
    "counts between semicolons": ("0;1.200\n1;950\n", 1, "thousands"),
    "one column or two": ("100\n95,5\n80,25\n", 2, "decimal comma"),
    "lines counted across CR": ("r,v\r0,1\r\r1,x\r", 4, '"x"'),
    "lines counted across a quoted break": ('"r\nmm",v\r\n0,1\r\n1,x\r\n', 4, '"x"'),
    "UTF-16 with no mark": (CLEAN.encode("utf-16-le"), 1, "byte-order mark"),
    "UTF-16 cut short": (("\ufeff" + CLEAN).encode("utf-16-le")[:-1], 5, "UTF-16"),
    "a workbook": (b"PK\3\4\x14\0\0\0\n1,2\n", 1, "CSV"),
    "a summary above the data": ("Total,7.5,2\nA,0,1\nB,1,0\n", 1, "Total"),
    "a last row that may be a summary": (LABELLED + "Max,5,0\n", 6, "summary"),
    "a last label that starts like a summary": (LABELLED + "Mean value,5,0\n", 6, "summary"),
    "a total named on the right": (ROWS + "7.5,2.35,Total\n", 5, "summary"),
    "a typed line break": ("0,1\\n2,0.6\\n4,0.2", 1, "\\n"),
    "a typed CR LF": ("r,v\\r\\n0,1\\r\\n2,0.6\n", 1, "\\n"),
    "a named list": ("v = [1, 0.8, 0.45, 0.1]", 1, "brackets"),
    "a tuple": ("(1, 0.8, 0.45)", 1, "brackets"),
    "a list in braces": ("{1, 0.8, 0.45, 0.1};", 1, "brackets"),
    "a list down the page": ("v = [1,\n0.8,\n0.45,\n]", 1, "brackets"),
    "an array as numpy prints it": ("[[0.  1. ]\n [2.  0.5]]", 1, "brackets"),
    "an array as numpy shows it": ("array([[0. , 1. ],\n       [2. , 0.5]])", 1, "brackets"),
    "a list on each line": ("[0, 1]\n[2, 0.5]", 2, "brackets"),
    "MATLAB's matrix": ("[0 1; 2 0.5]", 1, "brackets"),
    "thousands in a list": ("[1,000, 950]", 2, "not JSON"),
    "a third column that starts late": (
        "".join(f"{i},0.5\n" for i in range(3000)) + "3000,0.5,7\n",
        3001,
        "columns=",
    ),
    "a slope past any double": ("0,0\n1e-320,1e300\n", 1, "steep"),
}
