use crate::{read, shown};

#[test]
fn every_dialect_reads_the_same() {
    for csv in [
        "port,range\nBrest,\"7,5\"\nOslo,\"0,3\"\n",
        "port;range\nBrest;7,5\nOslo;0,3",
        "port\trange\r\nBrest\t7,5\r\nOslo\t0,3\r\n",
        "port|range\nBrest|7,5\nOslo|0,3\n",
        "\u{feff}sep=^\nport^range\nBrest^7,5\nOslo^0,3\n",
        "\"port\", \"range\"\n\"Brest\", \"7,5\"\n\"Oslo\", \"0,3\"\n",
        "\n;;;\n;port;range;\n;Brest;7,5;\n\n;;;\n;Oslo;0,3;\n\n",
        "```csv\nport;range\nBrest;7,5\nOslo;0,3\n```\n",
    ] {
        let expected = "| port | range |\n| --- | --- |\n| Brest | 7,5 |\n| Oslo | 0,3 |\n";
        assert_eq!(read("a.csv", csv).markdown, expected, "{csv:?}");
    }
}

#[test]
fn rows_find_their_place() {
    for (csv, expected) in [
        ("Tides, 2024\na;b\n1;2\n", "Tides, 2024\n\na¦b¦\n1¦2¦"),
        ("Tides,,\n,,\na,b,c\n1,2,3\n", "Tides\n\na¦b¦c¦\n1¦2¦3¦"),
        ("Exported:,today\n\na,b,c\n1,2,3\n", "Exported: today\n\na¦b¦c¦\n1¦2¦3¦"),
        ("a,b\n1,2\n\n,,far\n", "a¦b¦¦\n1¦2¦¦\n¦¦far¦"),
        (",a\n0,x\n1,y\n", "¦a¦\n0¦x¦\n1¦y¦"),
        ("a,b\n1\n2,3,4\n", "a¦b¦¦\n1¦¦¦\n2¦3¦4¦"),
        ("name\nBrest\nOslo\n", "name¦\nBrest¦\nOslo¦"),
        ("a,b\n\"open,1\n2,3\n", "a¦b¦\n\"open¦1¦\n2¦3¦"),
        ("a,b\n\"Big\" Al, \"x, \"\"y\"\"\" \n", "a¦b¦\n\"Big\" Al¦x, \"y\"¦"),
        ("a,b\n\"two\nlines\",\"say \"\"hi\"\"\"\n", "a¦b¦\ntwo\nlines¦say \"hi\"¦"),
    ] {
        assert_eq!(shown(&read("a.csv", csv).markdown), expected, "{csv:?}");
    }
}

#[test]
fn cells_show_as_written() {
    for cell in [
        "NA",
        "007",
        "1e5",
        "$5.00",
        "$a$",
        "a|b",
        "a\\|b",
        "*x*",
        "`y`",
        "<b>",
        "&lt;",
        "[a](b)",
        "c:\\",
        "\"Big\" Al",
    ] {
        assert_eq!(
            shown(&read("a.csv", format!("a,b\n{cell},{cell}\n")).markdown),
            format!("a¦b¦\n{cell}¦{cell}¦")
        );
    }
}
