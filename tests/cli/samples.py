"""Small password databases as applications and people write them, each with the accounts that it holds.

@B and @C stand for bcrypt, @A for Argon2, @D for DES, @W for Werkzeug's, @N for ASP.NET's and @X for a hex digest.
An account is `name` if its hash can be tested, and else `name=verdict`; `-` is no name.
"""

import base64

HASHES = {
    "@B": "$2b$04$gnvDQt8sHKRCPMb1cdvIkO2rl.MpNBmJlKmO.FNbuUG2SJJ5Ntpse",
    "@C": "$2y$04$0XfwTtXQ/akuhArutSvShO0TddFZan.MB7aUy351mF.z3qGpaoFoW",
    "@A": "$argon2id$v=19$m=32,t=1,p=1$utM85hM82HD9X05T7M6ixQ$4uNjbC4jZTkMx9bNukRoLgfCM5ADgunPR4opoFh3ruY",
    "@D": "DnE0uE87xzk/U",
    "@W": "pbkdf2:sha256:10$dQhY8xnqHjJxHWwf$b336a858a19d6f9a74c50f18eb1247430039d22d320c35b2bb5a8fb7514c4196",
    "@N": "AMTCUTgRPRFwVeRBpKBhjmdNw9lXVn+D5GGFp1+MRAaeD5WfLaj8dK9E4Vh6fG5Fzw==",
    "@X": "0cc175b9c0f1b6a831c399e269772661",
}
CLEAR = "tulip7"  # wherever it stands, it must never be shown


def fill(text):
    for mark, value in HASHES.items():
        text = text.replace(mark, value)
    return text


HEX = HASHES["@B"].encode().hex()
BASE64 = base64.b64encode(HASHES["@B"].encode()).decode()
GITEA = "6f5a963cee566c3d5c76edfa484c94196d422d939bd9a0cfa972f00e7a1851f8408ac477d597804df8669a6648bf83dd7fcc"
KEYCLOAK = (
    '{"value":"8cpxTo8lQXhez20saV2Qu1toRwGJT07XMZTmOK30/9Q=","salt":"cScgNNp1IPaBhm75MIlGeg=="}\t'
    '{"hashIterations":10,"algorithm":"pbkdf2-sha256"}'
)

LINES = {
    "colons in hashes": ("ada:@W:19000:0:99999:7:::\n@W\nsha256:@B\nbo:@W:note", "ada - sha256 bo"),
    "master.passwd": ("root:@B:0:0::0:0:Root:/root:/bin/sh\ntoor::0:0::0:0::/:", "root toor=no-password"),
    "ageing": ("ada:@D,QVHN:1:1::/:\nbo:,..:2:1::/:", "ada bo=no-password"),
    "NIS": ("ada:@B:1:1::/:\n+@staff::::::\n-bo\n+\n+cy:x:::::\n+:*:0:0:::", "ada"),
    "telephone numbers": ("+15550100:@B\n+15550101:tulip7", "+15550100 +15550101=unsupported"),
    "empty outside shadow": ("ada:@B\nbo:", "ada bo=disabled"),
    "clear text": ("ada:tulip7\nbo:x:tulip7\ncy:tulip7:x", "ada=unsupported bo=disabled cy=unsupported"),
    "clear text among bare hashes": ("@B\ntulip7\ntulip7:x\n@C", "- -=unsupported -=unsupported -"),
    "potfile": ("@B:tulip7\n@W:rose\n@C:iris\n@A:fern", "- - - -"),
    "a password like a header": ("admin:password\nbo:@B", "admin=unsupported bo"),
    "commented out": ("#ada:@B\n# cy @C\nbo:@B", "bo"),
    "joined, with BOMs": ("\ufeffada:@B\n\ufeffbo:@C", "ada bo"),
    "broken": ("ada:$2b$04$short\nbo:pbkdf2:sha256:10$a$zz\npbkdf2:sha256:x", "ada=malformed bo=malformed -=malformed"),
    "a missing line end": ("ada:@B:1:0:9:7:::bo:@C:1:0:9:7:::\n::::::::", "ada -=malformed"),
    "stray NUL": ("ada:@B\0\nbo:@C", "ada=malformed bo"),
    "a user named dn": ("dn:@A\nbo:@B", "dn bo"),
    "ageing with no hash": ("ada:@D:1:1::/:\nbo:*,..:2:1::/:\ncy:x,Bw:3:1::/:", "ada bo=disabled cy=disabled"),
    "a title": ("Saved on Monday, 10:00\nada:@B:1:0:9:7:::\nrose and tulip7", "ada -=unsupported"),
    "a title above names": ("Web users\nada:@B", "ada"),
    "a hash further on": ("ada:@B:1:0:9:7:::\nbo:*:1:0:9:7:::\ntulip7:cy:@C", "ada bo=disabled -=malformed"),
    "labels are not JSON": ("{CRYPT}@B\n{SHA}AnlQfXzrmEKywEP3gjaeqAsnXzY=", "- -=unsupported"),
}

TABLES = {
    "Devise": (
        "id,email,encrypted_password,reset_password_token\n1,a@e.org,@B,@X\n2,b@e.org,,@X",
        "a@e.org b@e.org=disabled",
    ),
    "Laravel": ("id,name,email,password,remember_token\n1,Ada Quill,a@e.org,@B,@C", "a@e.org"),
    "Drupal": ("uid,name,pass,mail\n1,ada,@B,a@e.org", "ada"),
    "ASP.NET": ("Id,UserName,NormalizedUserName,PasswordHash,SecurityStamp\n@X,ada,ADA,@N,@X", "ada"),
    "Gitea": (f"name,login_name,passwd,passwd_hash_algo,salt\nada,77x,{GITEA},pbkdf2,auajAWU1Dd", "ada"),
    "Keycloak": (
        f"type\tuser_id\tsecret_data\tcredential_data\npassword\tada\t{KEYCLOAK}\notp\tada\t{{}}\t{{}}",
        "ada",
    ),
    "old passwords": ("user,old_password,password\nada,@B,tulip7\nbo,@B,@C", "ada=unsupported bo"),
    "either column": ("user,password,legacy_hash\nada,@B,\nbo,,@C", "ada bo"),
    "clear text beside hashes": ("id,password,hash\n1,tulip7,@B\n2,tulip7,", "1 2=unsupported"),
    "only clear text": ("user;password\nada;tulip7", "ada=unsupported"),
    "unknown names": ("nr,kto,geheim\n1,ada,@B\n2,bo,@D", "ada bo"),
    "one known name": ("login,geheim\nada,@B\nbo,NULL\ncy,\\N", "ada bo=disabled cy=disabled"),
    "no header": ("7,ada,a@e.org,@B\n8,bo,b@e.org,", "ada bo=disabled"),
    "no header, hash first": ("@B;ada\n@D;bo", "ada bo"),
    "no header, clear text first": ("ada,tulip7\nbo,@B", "ada=unsupported bo"),
    "no header, clear text beside": ("a@e.org,tulip7,@B", "a@e.org"),
    "no header, a title": ("Staff export,\n\nada,@D\nbo,@N", "ada bo"),
    "no header, a role": ("ada,,user\nbo,@B,user", "ada=disabled bo"),
    "unquoted commas": ("user,hash,n\nada,@A,1\nbo,@A,2", "ada bo"),
    "unquoted commas, no header": ("ada,@A\nbo,@A", "ada bo"),
    "colons with a header": ("username:password\nada:@W\nbo:@B", "ada bo"),
    "colons, hash third": ("1:ada:@W\n2:bo:@B", "ada bo"),
    "spaces": ("ada   @B\nbo    @A", "ada bo"),
    "single quotes": ("'user','hash'\n'ada','@A'", "ada"),
    "one column": ('password\n@B\n"@A"', "- -"),
    "joined exports": ("user,hash\nada,@B\nhash,user\n@C,bo", "ada bo"),
    "joined, with no first header": ("ada,@B\nuser,hash\nbo,@C", "ada bo"),
    "joined to a shadow file": ("ada:@B:1:0:9:7:::\nuser,hash\nbo,@C\ncy,@B", "-=malformed bo cy"),
    "a column of clear text": ("plaintext,hash\ntulip7,@B\nrose,@C", "- -"),
    "a column of hints": ("hint,hash\ntulip7,@B\nrose,@C", "- -"),
    "swapped fields": ("user,password\nada,@B\n@C,tulip7", "ada -=malformed"),
    "sqlite3, columns": (
        f"id  name       user  hash\n--  ---------  ----  {'-' * 60}\n1   Zoë Quill  zoë   @B\n2   Bo         bo\n"
        f"3              cy    {HASHES['@A'][:60]}\n{HASHES['@A'][60:]:>{len(HASHES['@A']) - 39}}\n",
        "zoë bo=disabled cy=malformed",
    ),
    "SQL*Plus": (f"\nUSERNAME PASSWORD\n-------- {'-' * 60}\nada      @B\nbo\n\n2 rows selected.", "ada bo=disabled"),
    "psql, expanded in a box": ("+-[ RECORD 1 ]-+\n| user | ada |\n| pass | @B |\n+------+---+", "ada"),
    "psql -A": ("rolname|rolpassword\nada|@B\nbo|\n(2 rows)", "ada bo=disabled"),
    "sqlcmd": ("user,hash\n----,----\nada,@B\n\n(1 rows affected)", "ada"),
    "binary column": (f"user,password\nada,\\x{HEX}", "ada"),
    "short rows": ("id,user,password\n1,ada,@B\n2,bo\ncy,tulip7\ntulip7", "ada bo=malformed -=malformed -=malformed"),
    "long rows": ("name,password,login\nAda,@B,ada\nBo,Jr,tulip7,bo\nCy,@B,cy,,", "ada -=malformed cy"),
    "a missing line end": ("user,hash,n\nada,@B,1bo,@C,2\ncy,@B,3", "ada -=malformed cy"),
    "stray quote": ('user,hash,note\nada,@B,"oops\nbo,@C,x\ncy,"@A",x', "ada bo cy"),
    "stray quote before the hash": ('user,note,hash\nada,"oops,@B\nbo,x,"@A"\ncy,"x', "ada=malformed bo cy=malformed"),
    "other formats in a field": ('note,user,hash\n"a, b\nINSERT INTO c, d\n---+---\ndn: o=x\n",ada,@B', "ada"),
    "psql": (
        "   Users\n login | note | pass\n-------+------+-----\n ada   | a|b  | @B\n bo    | two +| @C\n"
        "       | more |\n cy    |      |\n(3 rows)\n\n team | size\n------+-----\n ops  |    3\n(1 row)",
        "ada bo cy=disabled",
    ),
    "sqlite3, wrapped": (
        f"| user | pw |\n|---|---|\n| ada | {HASHES['@A'][:60]} |\n| | {HASHES['@A'][60:]} |\n| bo | @B |",
        "ada=malformed bo",
    ),
    "a hash that slid into the names": (
        "id|user|note|pw\n1|ada||@B\n2|bo|two\nlines|@C",
        "ada bo=malformed -=malformed",
    ),
    "psql, one column": (" rolpassword\n-------------\n @B\n @C\n(2 rows)", "- -"),
    "psql, Unicode": ("┌──────┬──────┐\n│ user │ pass │\n├──────┼──────┤\n│ zoë  │ @B │\n└──────┴──────┘", "zoë"),
    "psql, expanded": ("-[ RECORD 1 ]-\nuser | ada\npass | @B\n-[ RECORD 2 ]-\nuser | bo\npass |", "ada bo=disabled"),
    "mysql": (
        "mysql> select * from t;\n+---+---+\n| a | b |\n+---+---+\n| ada | @B |\n| bo | NULL |\n+---+---+\n"
        "2 rows in set (0.00 sec)",
        "ada bo=disabled",
    ),
    "mysql, no header": ("+---+---+\n| ada | NULL |\n| bo | @B |\n+---+---+", "ada=disabled bo"),
    "mysql, expanded": ("******** 1. row ********\n User: ada\n Password: @W\n1 row in set", "ada"),
    "Markdown": ("| user | hash |\n|---|---|\n| ada | @B |", "ada"),
}

JSON = {
    "a name like a token's key": ('{"ada":"@B","chintan":"@C","guest":""}', "ada chintan guest=disabled"),
    "the same, with fields": ('{"staff":{"backup":{"password":"@B"},"ada":{"password":"@C"}}}', "backup ada"),
    "a second list": (
        '{"users":[{"login":"bo","password":"@B"}],"admins":[{"email":"a@e.org","admin_password":"@D"}]}',
        "bo a@e.org",
    ),
    "mongoexport": (
        '{"_id":{"$oid":"@X"},"email":"a@e.org"}\n{"_id":{"$oid":"@X"},"email":"b@e.org","local":{"password":"@B"}}',
        "a@e.org=disabled b@e.org",
    ),
    "MongoDB's binary": (f'{{"login":"ada","pw":{{"$binary":{{"base64":"{BASE64}","subType":"00"}}}}}}', "ada"),
    "DynamoDB": (
        '{"Items":[{"login":{"S":"ada"},"pw":{"S":"@B"}},{"login":{"S":"bo"},"pw":{"S":"tulip7"}}]}',
        "ada bo=unsupported",
    ),
    "an odd record": ('{"user":"ada","pw":"@B"}\n{"user":"bo","x":"@C"}\n{"y":"@A"}', "ada bo -"),
    "unknown structures": (
        '[{"user":"ada","pw":{"v":"tulip7"}},{"user":"bo","pw":["tulip7"]},{"user":"cy","pw":true}]',
        "ada=unsupported bo=unsupported cy=unsupported",
    ),
    "Meteor": (
        '{"services":{"password":{"bcrypt":"@B"},"resume":{"loginTokens":[{"hashedToken":"@C"}]}},'
        '"emails":[{"address":"a@e.org"}],"profile":{"name":"Ada Quill"}}',
        "a@e.org",
    ),
    "Kratos": (
        '[{"credentials":{"password":{"config":{"hashed_password":"@A"}}},"traits":{"email":"a@e.org"}}]',
        "a@e.org",
    ),
    "phpMyAdmin": (
        '[{"type":"header"},{"type":"table","name":"users","data":[\n{"name":"ada","pw":"@B"},\n{"name":"bo","pw":null}\n]}]',
        "ada bo=disabled",
    ),
    "Django's other models": (
        '[{"model":"a.log","fields":{"username":"x"}},{"model":"a.user","fields":{"username":"ada","password":"@B"}}]',
        "ada",
    ),
    "Keycloak's settings and clear text": (
        '{"smtpServer":{"user":"mailer","password":"**"},"users":[{"credentials":[{"type":"password",'
        '"value":"tulip7"}],"username":"ada"}],"clients":[{"name":"app","secret":"@X"}]}',
        "ada=unsupported",
    ),
    "Gitea": (f'{{"name":"ada","passwd":"{GITEA}","salt":"auajAWU1Dd","passwd_hash_algo":"pbkdf2"}}', "ada"),
    "deep": ('{"a":{"b":[{"c":{"hits":[{"_source":{"login":"ada","x":{"y":"@B"}}}]}}]}}', "ada"),
    "other things' names": ('[{"team":{"name":"ops"},"roles":[{"name":"x"}],"email":"a@e.org","pw":"@B"}]', "a@e.org"),
    "history": ('{"password_history":["@C","@C"],"login":"ada","password":"@B"}', "ada"),
    "two credentials": ('{"login":"ada","credentials":[{"hash":"@B"},{"hash":"@C"}]}', "ada ada"),
    "no names": ('{"name":"export","rows":[{"id":1,"h":"@B"},{"id":2,"h":"@C"}]}', "1 2"),
    "map of hashes": ('{"ada":"@B","user":"@C","bo":"tulip7"}', "ada user bo=unsupported"),
    "map of one": ('{"users":{"ada":{"password":"@A","email":"a@e.org"}}}', "ada"),
    "map by ids": ('{"1":{"login":"ada","pw":"@B"},"2":{"login":"bo","pw":"@C"}}', "ada bo"),
    "arrays": ('{"data":[["id","user","hash"],[1,"ada","@B"],[2,"bo",null]]}', "ada bo=disabled"),
    "arrays, half of them clear text": ('{"n":2,"data":[["ada","@B"],["bo","tulip7"]]}', "ada bo=unsupported"),
    "arrays, a line each": ('["ada","@B"]\n["bo","@C"]', "ada bo"),
    "bare hashes": ('["@B",\n"@D"]', "- -"),
    "joined documents": ('{\n"user":"ada",\n"pw":"@B"\n}\n{\n"user":"bo",\n"pw":123456\n}', "ada bo=unsupported"),
    "a title": ('# staff\n{"user":"ada","pw":"@B"}', "ada"),
    "a bad first line": ('"user":"bo"}\n{"user":"ada","pw":"@B"}', "-=malformed ada"),
    "a list over three lines": ('[\n{"user":"ada","pw":"@B"},{"user":"bo","pw":"@C"}\n]', "ada bo"),
    "bad lines": (
        '{"user":"ada","pw":"@B"}\n{"user":"bo",\n{"user":"cy","pw":"@C"}\ntulip7\n{"user":"di","pw":"$2',
        "ada -=malformed cy -=malformed -=malformed",
    ),
}

USERS = "INSERT INTO users (login, password) VALUES ('bo', '@B');\n"

DUMPS = {
    "DES in a second table": (USERS + "INSERT INTO a (admin_name, admin_pass) VALUES ('ada', '@D');", "bo ada"),
    "a mail server's crypt": (USERS + "INSERT INTO a (email, crypt) VALUES ('a@e.org', '@D');", "bo a@e.org"),
    "digests in a second table": (
        USERS + "INSERT INTO a (id, admin_email, admin_pwd) VALUES (1, 'a@e.org', '@X');",
        "bo a@e.org=unsupported",
    ),
    "settings are no accounts": (USERS + "INSERT INTO a (email, smtp_password) VALUES ('a@e.org', 'tulip7');", "bo"),
    "keys are no names": (
        USERS + "INSERT INTO a (api_key, hook_url, password) VALUES ('tulip7', 'https://x:tulip7@e.org', '@C');",
        "bo -",
    ),
    "codes are no names": (USERS + "INSERT INTO a (id, code, share_password) VALUES (1, 'tulip7', '@D');", "bo 1"),
    "a user's id before the row's": ("INSERT INTO a (id, user_id, password) VALUES (1, 77, '@B');", "77"),
    "a pending password": ("INSERT INTO a (login, user_password, user_newpasswd) VALUES ('bo', '@B', '@C');", "bo"),
    "flags are no passwords": (
        USERS + "INSERT INTO a (username, has_password, expire_password) VALUES ('ada', 'true', 90);",
        "bo",
    ),
    "WordPress": (
        "CREATE TABLE `wp_posts` (`ID` int, `post_name` text, `post_password` text, KEY `a` (`ID`));\n"
        "INSERT INTO `wp_posts` VALUES (1,'hi\\\\','tulip7');\n"
        "CREATE TABLE `wp_users` (`ID` int, `user_login` text, `user_pass` text, `user_activation_key` text);\n"
        "INSERT INTO `wp_users` VALUES (1,'o\\'ada','@B','@C');\nINSERT INTO `wp_users` VALUES (2,'bo',NULL,'');",
        "o'ada bo=disabled",
    ),
    "Laravel's tokens": (
        "INSERT INTO `password_resets` (`email`, `token`) VALUES ('x@e.org', '@C');\n"
        "INSERT INTO `users` (`email`, `password`) VALUES ('a@e.org', '@B');",
        "a@e.org",
    ),
    "two tables": (
        "insert into admins (login, pass) values ('ada', '@B');\ninsert into commits (name, hash) values ('x', '@X');\n"
        "insert into staff (pass, login) values ('@X', 'bo');",
        "ada bo=unsupported",
    ),
    "no column names": ("INSERT INTO `t` VALUES (1,'ada',_binary '@B'),(2,'bo',0x" + HEX + ");", "ada bo"),
    "pg_dump --inserts": (
        'SET standard_conforming_strings = on;\nCREATE TABLE s.t (n numeric(4,2), key text, "user" text, pw text);\n'
        "CREATE FUNCTION f() AS $x$ INSERT INTO t VALUES (1, 'it''s', 'no', 'no'); ' $x$;\n"
        "INSERT INTO s.t OVERRIDING SYSTEM VALUE VALUES (-1.5, 'c:\\', 'o''ada', '@B'::text), (1, E'\\'', 'bo', '@C');",
        "o'ada bo",
    ),
    "COPY": ("COPY t (login, pw) FROM stdin;\na\\\\da\t@B\nbo\ncy\t\\N\n\\.", "a\\da -=malformed cy=disabled"),
    "pg_dumpall": (
        "CREATE ROLE ada;\nALTER ROLE ada WITH LOGIN PASSWORD '@B';\nALTER ROLE bo PASSWORD 'tulip7';",
        "ada bo=unsupported",
    ),
    "CREATE USER": (
        "CREATE USER 'ada'@'%' IDENTIFIED WITH 'x' AS '@B';\nCREATE USER bo IDENTIFIED BY 'tulip7';",
        "ada bo=unsupported",
    ),
    "INSERT SET": (
        "INSERT INTO t SET login = 'ada', pw = '@B';\nINSERT INTO t SET pw='tulip7', login='bo';",
        "ada bo=unsupported",
    ),
    "a password among settings": (
        "INSERT INTO t (user, pw) VALUES ('ada', '@B');\n"
        "INSERT INTO settings (k, v) VALUES ('title', 'Our site'), ('theme', 'dark'), ('root', '@C');",
        "ada root",
    ),
    "LDIF with spaces before its folds": (
        f"dn: uid=ada\nuid: ada \nuserPassword: {HASHES['@B'][:30]}  \n {HASHES['@B'][30:]}",
        "ada",
    ),
    "UPDATE": ("INSERT INTO t (user, pw) VALUES ('ada', '@B');\nUPDATE t SET pw = '@C';", "ada -"),
    "sqlite": (
        "PRAGMA foreign_keys=OFF;\nCREATE TABLE IF NOT EXISTS `t` (`bio` TEXT, `name` TEXT, `pw` BLOB);\n"
        f"INSERT INTO t VALUES(replace('a\\n\\','\\n',char(10)),'ada',X'{HEX}');\n"
        "CREATE TRIGGER x AFTER INSERT ON u BEGIN\nINSERT INTO t VALUES(NEW.a, NEW.b, NEW.c);\nEND;",
        "ada",
    ),
    "SQL Server": (
        "INSERT [dbo].[AspNetUsers] ([UserName], [PasswordHash]) VALUES (N'corp\\ada', N'@N')\nGO\n"
        "INSERT [dbo].[AspNetUsers] ([UserName], [PasswordHash]) VALUES (N'bo', NULL)",
        "corp\\ada bo=disabled",
    ),
    "LDIF": (
        "version: 1\n\ndn: cn=admin,o=x\ncn: admin\nuserPassword;binary: @B\n\ndn: cn=ops,o=x\ncn: ops\n\n"
        "dn: uid=77,o=x\nuid: 77\ncn: Ada\nuserPassword: {CRYPT}@D\nuserPassword: tulip7\nsambaNTPassword: @X\n"
        "dn: uid=bo,o=x\nuid: bo\n\ndn: uid=cy,o=x\nuid: cy\nuserPassword:: ***\n\n"
        "dn: uid=di,o=x\nuid: di\nuserPassword:< file:///none\n\n# search result\nsearch: 2\nresult: 0 Success",
        "admin 77 77=unsupported bo=disabled cy=malformed di=malformed",
    ),
}

SAMPLES = {
    f"{kind}: {name}": sample
    for kind, samples in {"lines": LINES, "table": TABLES, "json": JSON, "dump": DUMPS}.items()
    for name, sample in samples.items()
}
