"""Made-up CSV files with the columns b and i, which DuckDB's own reader would take otherwise than fimsql's."""

PLAIN = {
    "orders like comments": "b,i\n#1,tea\n#1,mug\nA2,tea\n",
    "a late code": "b,i\n" + "".join(f"{at},7\n" for at in range(30_000)) + "1,007\n",
    "a blank id": "b,i\n1,tea\n1,mug\n,jam\n2,\n",
}
CSV_FILES = PLAIN | {
    "decimal items": "b,i\n1,1.1\n2,1.10\n",
    "long ids": "b,i\n123456789012345678901234567890123456789012,a\n123456789012345678901234567890123456789013,b\n",
    "truths": "b,i\n1,true\n2,TRUE\n",
    "a total": "b,i\n1,tea\n2,tea\nTotal,\n",
    "subtotals": "b,i\n1,tea\n1 Total,\n",
    "no id": "b,i\n1,tea\nNULL,mug\n",
    "spaces": "b,i\n1,tea \n2,tea\n",
    "the header again": "b,i\n1,tea\nb,i\n2,tea\n",
    "ids on first rows": "b,i\n1,tea\n,mug\n2,tea\n,mug\n",
    "a stray quote": 'b,i\n1,"tea\n2,mug"\n',
}
