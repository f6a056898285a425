"""Reading password databases: every account once, from the right columns, or one clear refusal."""

import csv
import gzip
import io
import json
import lzma
import random
import sqlite3
from pathlib import Path

import pytest
from conftest import CORPUS, brine, report
from samples import CLEAR, HASHES, SAMPLES, fill

FILES = sorted(path.with_suffix("") for path in (CORPUS / "files").glob("*.expected"))
MIB = 1 << 20


def encode(content):
    return fill(content).encode() if isinstance(content, str) else content


def inspect(content, *options):
    return report("inspect", "-", *options, stdin=encode(content))


def accounts(result):
    return [(each["account"] or "-") + f"={each['verdict']}".removesuffix("=untested") for each in result["accounts"]]


def refusal(content, *options):
    done = brine("inspect", "-", *options, stdin=encode(content))
    message = done.stderr.decode()
    assert (done.returncode, done.stdout, message.count("\n")) == (2, b"", 1)
    assert CLEAR not in message
    return message


@pytest.mark.parametrize("name", SAMPLES)
def test_sample(name):
    text, expected = SAMPLES[name]
    result = inspect(text)
    assert accounts(result) == expected.split()
    assert CLEAR not in json.dumps(result)
    assert not any(hashed[:30] in json.dumps(result) for hashed in HASHES.values() if "$" in hashed)


SAVINGS = {
    "gzip": gzip.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "CRLF": lambda data: data.replace(b"\r", b"").replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\r", b"").replace(b"\n", b"\r"),
    "BOM": lambda data: data.decode("utf-8-sig").encode("utf-8-sig"),
    "UTF-16 in gzip": lambda data: gzip.compress(data.decode("utf-8-sig").encode("utf-16")),
    "empty rows": lambda data: b"\n\n" + data.decode("utf-8-sig").encode() + b"\n\n\n",
    "no last line end": bytes.rstrip,
}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_any_way_of_saving_gives_the_same_accounts(path):
    expected = accounts(report("inspect", path))
    for name, save in SAVINGS.items():
        assert accounts(inspect(save(path.read_bytes()))) == expected, name


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_accounts_joined_to_a_file_of_another_format_are_not_lost(path):
    alone = report("inspect", path)["summary"]["accounts"]
    own, joined = path.read_bytes().rstrip() + b"\n", encode("ada:@B\nbo:@D\ncy:@A:1:0:9:7:::\n")
    for content in (joined + own, own + b"\n" + joined):
        done = brine("inspect", "-", "--format", "json", stdin=content)
        assert done.returncode == 2 or json.loads(done.stdout)["summary"]["accounts"] >= alone + 3


def as_csv(rows, draw):
    out = io.StringIO()
    out.write(draw.choice(["", "Staff, as of today\n\n", "sep=x\n"]))
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.DictWriter(out, rows[0], delimiter=draw.choice(",;\t|"), quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def as_json(rows, draw):
    if draw.random() < 0.5:
        return "\n".join(map(json.dumps, rows))
    for _ in range(draw.randrange(4)):
        rows = draw.choice([{"name": "export", "items": rows}, [{"page": rows}]])
    return json.dumps(rows, indent=draw.choice([None, 0, 2]), ensure_ascii=False)


def as_sql(rows, draw):
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t ({', '.join(json.dumps(key) for key in rows[0])})")
    database.executemany(f"INSERT INTO t VALUES ({','.join('?' * len(rows[0]))})", [[*row.values()] for row in rows])
    return "PRAGMA foreign_keys=OFF;\n" + "\n".join(database.iterdump())


@pytest.mark.parametrize("write", [as_csv, as_json, as_sql])
def test_random_exports_by_other_libraries(write):
    draw = random.Random(1)
    pieces = ["a", "é", " ", ",", ";", "|", "\t", "\n", '"', "'", "\\", ":", "),(", "--", "{", "$$"]
    for _ in range(60):
        login = draw.choice(["username", "Login", "USER_NAME", "account", "E-mail"])
        password = draw.choice(["password", "PasswordHash", "pwd", "hashed_password", "blob"])
        keys = draw.sample([login, password, "id", "notes", "bio"], 5)
        hashes = [HASHES["@B"], *draw.choices([HASHES[mark] for mark in ("@A", "@D", "@W", "@N")] + [None], k=6)]
        draw.shuffle(hashes)
        rows = []
        for i, hashed in enumerate(hashes):
            known = {login: f"u{i}", password: hashed, "id": i}
            rows.append({key: known.get(key, "".join(draw.choices(pieces, k=draw.randrange(6)))) for key in keys})
        text = write(rows, draw)
        expected = [f"u{i}" + ("" if hashed else "=disabled") for i, hashed in enumerate(hashes)]
        assert accounts(inspect(text.encode())) == expected, text


@pytest.mark.parametrize(
    ("name", "expected", "lines"),
    [
        ("shadow", ["shadow", None, None], [1, 2]),
        ("users.csv", ["csv", "username", "password_hash"], [2, 4]),
        ("psql.txt", ["psql", "rolname", "rolpassword"], [3, 4]),
        ("users.jsonl", ["jsonl", "username", "password"], [1, 2]),
        ("keycloak-realm.json", ["json", "username", "credentials.secretData"], [9, 35]),
        ("directory.ldif", ["ldif", "uid", "userPassword"], [12, 27]),
        ("pg_dump.sql", ["sql", "users.username", "users.password_hash"], [67, 68]),
        ("mysqldump.sql", ["sql", "site_users.user_login", "site_users.user_pass"], [68, 69]),
    ],
)
def test_the_report_says_what_was_taken_and_where(name, expected, lines):
    result = report("inspect", CORPUS / "files" / name)
    (described,) = result["inputs"]
    assert [described[key] for key in ("format", "account_field", "hash_field")] == expected
    assert [each["line"] for each in result["accounts"][:2]] == lines


TWO_HASHES = "user,mail,first,second\nada,a@e.org,@B,@A\nbo,b@e.org,@B,"
TWO_TABLES = "INSERT INTO a (user, pw) VALUES ('ada', '@B');\nINSERT INTO b (user, pw) VALUES ('bo', '@B');"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (TWO_HASHES, "--hash-field SECOND", "ada bo=disabled"),
        (TWO_HASHES, "--hash-field 3 --account-field mail", "a@e.org b@e.org"),
        (TWO_TABLES, "--hash-field public.b.pw", "bo"),
        ("a,b\nada,tulip7", "--hash-field b --account-field a", "ada=unsupported"),
        ("ada:@B:bo:@C", "--hash-field 4 --account-field 3", "bo"),
        ('{"x":[{"a":{"b":"ada"},"c":"@D","pw":"tulip7"}]}', "--hash-field c --account-field a.b", "ada"),
        ("hash:@B", "--input-format htpasswd", "hash"),
        ("ada:@B\nbo:", "--input-format shadow", "ada bo=no-password"),
        ("user:password\nbo:@B", "--input-format htpasswd", "user=unsupported bo"),
    ],
)
def test_options_overrule(text, options, expected):
    assert accounts(inspect(text, *options.split())) == expected.split()


@pytest.mark.parametrize(
    ("text", "options", "count", "fields"),
    [
        (TWO_TABLES, "", 0, None),
        (TWO_TABLES, "--hash-field a.pw", 1, "b.pw"),
        (TWO_TABLES + "INSERT INTO c (user, token) VALUES ('x', '@C'), ('y', '@A');", "", 2, "c.token"),
        (TWO_TABLES + """INSERT INTO c (user, data) VALUES ('x', '{"h": "@C"}');""", "", 1, "c.data"),
        ("user,password,x\nada,@B,@C\nbo,@B,@B", "", 1, "x"),
        (TWO_TABLES + "INSERT INTO c VALUES (1, 'cy', '@D'), (2, 'di', '@X');", "", 2, "c.3"),
        (TWO_TABLES + "INSERT INTO c (user, admin_password) VALUES ('cy', 'tulip7');", "", 1, "c.admin_password"),
        (
            TWO_TABLES + "INSERT INTO c (user, x) VALUES (1, '@D'), (2, 'a'), (3, 'b'), (4, 'c'), (5, '@C');",
            "",
            1,
            "c.x",
        ),
        ('[{"login":"ada","hash":"@B","boss":{"login":"bo","x":"@C"}}]', "", 1, "boss.x"),
    ],
)
def test_hashes_that_are_left_out_are_counted(text, options, count, fields):
    (described,) = inspect(text, *options.split())["inputs"]
    assert (described["other_hashes"], described["other_fields"]) == (count, fields)
    shown = brine("inspect", "-", *options.split(), stdin=encode(text)).stdout.decode()
    assert (f"Look at {count} other hash" in shown) == (count > 0)


REFUSALS = {
    "sqlite3, a field a line": ("user = ada\nhash = @B\n\nuser = bo\nhash = tulip7", "", "one field a line"),
    "psql -x -A": ("user|ada\npass|@B\n\nuser|bo\npass|@C", "", "one field a line"),
    "psql -x -t": ("user | ada\npass | @B\n-----+---\nuser | bo\npass | @C", "", "one field a line"),
    "YAML": ("users:\n  - name: ada\n    password: @B", "", "one field a line"),
    "hashes within text": ('{"users":["ada:@B","bo:@C"]}', "", "within other text"),
    "empty": ("", "", "no accounts"),
    "comments": ("# nothing\n+::0:0:::", "", "no accounts"),
    "only a header": ("user,password\n", "", "no accounts"),
    "passwd": ("root:x:0:0:root:/root:/bin/sh\nbin:*:1:1::/:", "", "shadow"),
    "all disabled": ("user,password\nada,!\nbo,", "", "nothing to audit"),
    "a wordlist": ("tulip7\nrose\n", "", "no password hashes"),
    "prose": ("To do, soon: buy tulip7\nand more", "", "no password hashes"),
    "no hash column": ("id,user,city\n1,ada,tulip7", "", "--hash-field"),
    "no hash key": ('[{"user":"ada","city":"tulip7"}]', "", "--hash-field"),
    "two hash columns": (TWO_HASHES, "", "both first and second; choose one with --hash-field"),
    "absent hash field": (TWO_HASHES, "--hash-field third", "'third'"),
    "absent account field": (TWO_TABLES, "--account-field 9", "--account-field"),
    "passwords as names": ("user,password\nada,tulip7", "--account-field password", "holds passwords"),
    "unknown format": ("ada:@B", "--input-format xml", "takes json, "),
    "cut JSON": ('[{"user":"ada","pw":"@B"},\n{"user":', "", "cut short"),
    "bad JSON": ('[{"user":"ada",\n"pw":tulip7}]', "", "line 2 is not valid JSON"),
    "cut INSERT": ("INSERT INTO t VALUES ('ada','@B'),\n('bo',", "", "line 2 is cut short"),
    "cut string": ("INSERT INTO t VALUES ('ada','@B'),('bo','tulip7", "", "cut short"),
    "cut COPY": ("COPY t (user, pw) FROM stdin;\nada\t@B\n", "", "cut short"),
    "cut gzip": (gzip.compress(encode("ada:@B\n"))[:-3], "", "cut short"),
    "UTF-16 with no BOM": (fill("ada:@B\n").encode("utf-16-le"), "", "UTF-16"),
    "spreadsheet": (b"PK\3\4", "", "save it as CSV"),
    "SQLite": (b"SQLite format 3\0", "", ".dump"),
    "noise": (random.Random(1).randbytes(5000), "", "binary"),
    "passwords": ("dn: o=x\n" + "userPassword: @B\n" * 101, "", "100 passwords"),
    "nesting": ("[" * 129, "", "128 deep"),
    "fields": ("user,hash\nada,@B" + ",x" * 10000, "", "10000 fields"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal_names_the_cause(name):
    content, options, cause = REFUSALS[name]
    assert cause in refusal(content, *options.split())


@pytest.mark.parametrize("start", ["ada:", 'user,hash\nada,@B\nbo,"', '{"user":"'])
def test_endless_values_are_refused(start):
    assert "16 MiB" in refusal(encode(start) + b"a" * (17 * MIB))


def test_expansion_is_limited():
    assert "500 times" in refusal(gzip.compress(b"#" * MIB + b"\n") * 70)


def test_a_dump_may_hold_large_values():
    text = f"INSERT INTO t (user, photo, pw) VALUES ('ada', '{'x' * (17 * MIB)}', '@B');"
    assert accounts(inspect(text)) == ["ada"]


@pytest.mark.parametrize(
    ("start", "without", "end"),
    [
        ("user,x\n", "u,\n", "ada,@B"),
        ('{"data":[', '{"user":"u"},', '{"user":"ada","x":"@B"}]}'),
        ("INSERT INTO t VALUES ", "('u',NULL),", "('ada','@B');"),
    ],
)
def test_accounts_before_the_first_hash_count(start, without, end):
    assert inspect(start + without * 20000 + end)["summary"]["accounts"] == 20001


def test_a_first_hash_beyond_the_window_is_not_read_alone():
    text = "user,note,x\n" + f"u,{'n' * 4000},\n" * 9000 + "ada,,@B"
    assert "--hash-field" in refusal(text)
    assert inspect(text, "--hash-field", "x")["summary"]["accounts"] == 9001


def test_files_that_cannot_be_read():
    Path("folder").mkdir()
    for name, cause in (("folder", b"directory"), ("absent", b"No such file")):
        done = brine("inspect", name)
        assert done.returncode == 2
        assert cause in done.stderr
