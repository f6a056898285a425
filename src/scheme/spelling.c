/* Every spelling that Brine reads. Each example's password is "example"; bigcrypt's is "example, but longer".
 */
#include "scheme/spelling.h"

#include "scheme/prepare.h"

static bool starts_with_dollar(bytes rest, const scheme *kind) {
  (void)kind;
  return bytes_start_with(rest, "$");
}

static bool has_dollar(bytes rest, const scheme *kind) {
  (void)kind;
  return bytes_contain(rest, '$');
}

static bool has_colon(bytes rest, const scheme *kind) {
  (void)kind;
  return bytes_contain(rest, ':');
}

const spelling spellings[] = {
    /* bcrypt */
    {"$2", SCHEME_BCRYPT, parse_bcrypt, "crypt(3), PHP and htpasswd: $2$, $2a$, $2b$, $2x$, $2y$",
     .fits = fits_bcrypt, .example = "$2b$05$u8jzPde0IgxLd6GncfBAeeCxhAIyr3vU78JwM7hcipA947tnsqJy2"},
    {"bcrypt$", SCHEME_BCRYPT, nullptr, "Django",
     .example = "bcrypt$$2b$05$pfJBd0Kh8oOOL8dKLzdoceJJJ/KFQv1PjpjUM1.9rCZP4kL2cChuC"},
    {"{bcrypt}", SCHEME_BCRYPT, nullptr, "Spring Security",
     .example = "{bcrypt}$2a$05$J2isAjIhKtJ0RlgLKOmxger8/rXRifXhQrhVsNMZXy5WWLOnHsooa"},
    {"{BLF-CRYPT}", SCHEME_BCRYPT, nullptr, "Dovecot",
     .example = "{BLF-CRYPT}$2y$05$JTeKdNnFRIBXuDL7DxtpYe222HYVIkeSYT1m1dBjv2k1ajc5Ld16u"},
    {"bcrypt_sha256$", SCHEME_BCRYPT_SHA256, parse_inner_bcrypt, "Django", .prepare = &django_sha256_step,
     .example = "bcrypt_sha256$$2b$05$lSXpfKtHF4vUCsMehGAkWeOT1HlQISVXZTybaU8RhyqT5UBIy7sHa"},
    {"$bcrypt-sha256$v=2,", SCHEME_BCRYPT_SHA256, parse_passlib_bcrypt_v2, "passlib, version 2",
     .prepare = &passlib_hmac_step,
     .example = "$bcrypt-sha256$v=2,t=2b,r=5$vj7FAc9QeWJKY40uvSwMFe$i4az6QaqCz/OnhkJzOWYJApq3jI5WM6"},
    {"$bcrypt-sha256$", SCHEME_BCRYPT_SHA256, parse_passlib_bcrypt_v1, "passlib, version 1",
     .prepare = &passlib_sha256_step,
     .example = "$bcrypt-sha256$2b,5$LZDe1f8rESQedUStPKR0Ce$R55n6ASrN8oe8DWL46nInvfnm.hHzuu"},
    {"$wp", SCHEME_BCRYPT_SHA384, parse_inner_bcrypt, "WordPress 6.8 and later", .prepare = &wordpress_step,
     .fits = starts_with_dollar,
     .example = "$wp$2y$05$sTy4Qwb8DwkNhFdnXsiVpe.uLAVVPJ6s2haw3uZwIucQgBU1aBRXu"},

    /* Argon2 */
    {"$argon2id$", SCHEME_ARGON2ID, parse_argon2, "PHC string",
     .example = "$argon2id$v=19$m=4096,t=3,p=1$UJ/cZZxHFWTSd7TqsIIV3w$SMGQJS6OsxX3WkFfiSGG+g"},
    {"$argon2i$", SCHEME_ARGON2I, parse_argon2, "PHC string",
     .example = "$argon2i$v=19$m=4096,t=3,p=1$PBAbf+f5oBQa+5YqAvL9cg$aNI+mjZ3p4oXf9SIlyzxMg"},
    {"$argon2d$", SCHEME_ARGON2D, parse_argon2, "PHC string",
     .example = "$argon2d$v=19$m=4096,t=3,p=1$dijSZhEYqIwfdyBHWXEl4g$4vSEuFYq7a+hqSDB+X8BNQ"},
    {"argon2", SCHEME_ARGON2ID, nullptr, "Django, with any Argon2 type", .fits = starts_with_dollar,
     .example = "argon2$argon2id$v=19$m=4096,t=3,p=1$fpcNI9lSvNGwqjZuCRYu3Q$ZnizeqhbYIf3rN+l31YEig"},
    {"{ARGON2}", SCHEME_ARGON2ID, nullptr, "OpenLDAP and Spring Security, with any Argon2 type",
     .example = "{ARGON2}$argon2id$v=19$m=4096,t=3,p=1$XzDbjE2aRkc6ata0Td9Qag$Ee01jGiFYxhwuGLbiB8xBA"},
    {"{argon2@SpringSecurity_v5_8}", SCHEME_ARGON2ID, nullptr, "Spring Security 5.8",
     .example =
         "{argon2@SpringSecurity_v5_8}$argon2id$v=19$m=4096,t=3,p=1$ShuJ/EBt2Fsk8MauBXZa4g$touCYW+pWiknJSE"
         "c/Q5Pcw"},
    {"{ARGON2ID}", SCHEME_ARGON2ID, nullptr, "Dovecot",
     .example = "{ARGON2ID}$argon2id$v=19$m=4096,t=3,p=1$yZlkYV3fLfX/hxI7vcCiJg$TsLkoN9p8Xi0Bt5gJ97J6g"},
    {"{ARGON2I}", SCHEME_ARGON2I, nullptr, "Dovecot",
     .example = "{ARGON2I}$argon2i$v=19$m=4096,t=3,p=1$Knw+FfCaHC29fbsmdoZhOw$3cN7h7umAZe8ZIkEmXMS2Q"},

    /* PBKDF2 */
    {"pbkdf2_sha1$", SCHEME_PBKDF2_SHA1, parse_django_pbkdf2, "Django",
     .example = "pbkdf2_sha1$1000$QoaF1LlqsajAIxNKu8iS2G$LfVVtbZaZbu7Vc+/cAmTYO0LvtY="},
    {"pbkdf2_sha256$", SCHEME_PBKDF2_SHA256, parse_django_pbkdf2, "Django",
     .example = "pbkdf2_sha256$1000$8NPRVdD53X83RZJzzzzgEO$VIGqsbnEWgv0vw+jia3EDzRUbzJcHZ5be/2C1+TLylQ="},
    {"pbkdf2:sha1:", SCHEME_PBKDF2_SHA1, parse_werkzeug_pbkdf2, "Werkzeug and Flask",
     .example = "pbkdf2:sha1:1000$zdmenCkhvMdgaKjI$b3075855538d43132f0ae7492b5ddce99744858d"},
    {"pbkdf2:sha256:", SCHEME_PBKDF2_SHA256, parse_werkzeug_pbkdf2, "Werkzeug and Flask",
     .example =
         "pbkdf2:sha256:1000$g8xNbe3nNyjOq9wM$ed23f88620bb983417fb07f83a6caba2d42adbb10142513b5e969e5c7030"
         "0caa"},
    {"pbkdf2:sha512:", SCHEME_PBKDF2_SHA512, parse_werkzeug_pbkdf2, "Werkzeug and Flask",
     .example =
         "pbkdf2:sha512:1000$xEhh2FDEEtfjgVvV$2847b483ccd30515407807db80a29c458c84729780cc6ec4ce954af98cd5"
         "6f9e26df5a79e68112c06329a9ecb911c869f9b0e387488aabc49370aa104a160bd0"},
    {"$pbkdf2$", SCHEME_PBKDF2_SHA1, parse_passlib_pbkdf2, "passlib",
     .example = "$pbkdf2$1000$mhvHQ6L3hnq73S/U9qEqsQ$0DO2AEeZWWnUuEtD2MHcrPB1O4c"},
    {"$pbkdf2-sha256$", SCHEME_PBKDF2_SHA256, parse_passlib_pbkdf2, "passlib",
     .example = "$pbkdf2-sha256$1000$bgpUKcJ/LoTzmekFdviINA$j4NkQtt1tdAZ2vPDkM/6QAhmj8Sy/EBwDcQm/Oy0cP8"},
    {"$pbkdf2-sha512$", SCHEME_PBKDF2_SHA512, parse_passlib_pbkdf2, "passlib",
     .example =
         "$pbkdf2-sha512$1000$U8pz8w2lt/N44DuHNc.bXA$tAhppMPgT47rubrClwjubU42ESpG60YEnQlJYpvWeKo3U6DdXEC21"
         "AeUb.g9rhVhMSawHRzXiB.A/lugBTkhGA"},
    {"{PBKDF2}$1$", SCHEME_PBKDF2_SHA1, parse_dovecot_pbkdf2, "Dovecot",
     .example = "{PBKDF2}$1$jSI6bWHtP3fS2qHx$5000$4b3c87b95997a1b00338845dacfbdc471609b420"},
    {"{PBKDF2}", SCHEME_PBKDF2_SHA1, parse_passlib_pbkdf2, "OpenLDAP", .fits = has_dollar,
     .example = "{PBKDF2}1000$1KGD6EZEwypv5w5bFrmdxQ$ZxUTfVcGvH9yf8FNkLjDck2n1/g"},
    {"{PBKDF2-SHA1}", SCHEME_PBKDF2_SHA1, parse_passlib_pbkdf2, "OpenLDAP",
     .example = "{PBKDF2-SHA1}1000$J/IIOaT5V4iMJKSKICRwxw$xK8OJ2hxAjOeo8qgnOMgLo9kcb0"},
    {"{PBKDF2-SHA256}", SCHEME_PBKDF2_SHA256, parse_passlib_pbkdf2, "OpenLDAP",
     .example = "{PBKDF2-SHA256}1000$i8CwgMLsZFS92.2iQkIZOQ$toXYy.mgxZ4QPxRj5PnCPVr7oeWFNkckMJ8pFXGlwKI"},
    {"{PBKDF2-SHA512}", SCHEME_PBKDF2_SHA512, parse_passlib_pbkdf2, "OpenLDAP",
     .example =
         "{PBKDF2-SHA512}1000$Uob8nGAzv8.xiNTJCx0k/A$iyPRaBpYXn7mVhxSq536Xgm9B9QDz.avt2JZIV.f7.I1ljeEISbAm"
         "vpH35V9TEbEF3ZNGJfR0JgGvC.x1XmsOg"},
    {"{pbkdf2}", SCHEME_PBKDF2_SHA1, parse_spring_pbkdf2, "Spring Security, with its defaults",
     .example = "{pbkdf2}026b21c28ae145da96edbc652a16dcd842f0cce9c6df043022db560f122683c4cafd746d2c5fa0f1"},
    {"{pbkdf2@SpringSecurity_v5_8}", SCHEME_PBKDF2_SHA256, parse_spring_pbkdf2_v58,
     "Spring Security 5.8, with its defaults",
     .example =
         "{pbkdf2@SpringSecurity_v5_8}0717f531922a5bcea582483d97447ed1439c634e6cd94267cfae0ebeb7dbcf034ee4"
         "d2718239575c87985d3d94b4da0a"},
    {"$p5k2$", SCHEME_PBKDF2_SHA1, parse_p5k2, "cryptacular and passlib",
     .example = "$p5k2$3e8$NkCTZmdRaL39xqbNZZkLOg==$ePQ6jjaav1Df-bBVOf-xeS7lF78="},
    {"{PKCS5S2}", SCHEME_PBKDF2_SHA1, parse_atlassian, "Atlassian",
     .example = "{PKCS5S2}MdMtM7j4g4Rq8yZ+jiUGWyDnNR+JKQXaIA2UwAR2SU9RJS5tl8E63BsI795zyJOE"},
    {"grub.pbkdf2.sha512.", SCHEME_PBKDF2_SHA512, parse_hex_pbkdf2, "GRUB",
     .example = "grub.pbkdf2.sha512.1000.F51323BB363E6B0726A956FD5CE22607.F99FE051F8A39C344301BCA2DB83E8D6"},
    {"$7$", SCHEME_PBKDF2_SHA512, parse_mosquitto, "Mosquitto", .fits = fits_mosquitto,
     .example =
         "$7$101$hutEyjv5h0eNueR4$A6aUmHJS2xUeUyQaWg10H/uakgGAirw9ZYgH3zmDUc7PqnHto/KVEP0R0H80Z0GWIlLtcpUU"
         "yy6qdA2Kwmj7bg=="},
    {"$8$", SCHEME_PBKDF2_SHA256, parse_cisco_type8, "Cisco type 8",
     .example = "$8$qmSM9wCZ7Uw9xf$x49DieffnI6bwuLo9QdMKZCPoP1hh/DYHG/yMh7M/n."},
    {"AQAAAA", SCHEME_PBKDF2_SHA512, parse_aspnet_v3, "ASP.NET Identity 3, also with SHA-1 or SHA-256",
     .example = "AQAAAAIAAAPoAAAAEAA4cDiJ+CYafJESOnYpV3j6cgEr7X59ySVLZvVox037Q1ma6TRXPSqGHdYuThNEiQ=="},
    {"A", SCHEME_PBKDF2_SHA1, parse_aspnet_v2, "ASP.NET Identity 2", .fits = fits_aspnet_v2,
     .example = "AN1VWzKt9nVWE9BRNLUqj3ss6566UcoxMq2BhxGfOShDjVHiqxGQvnt72W4/oBP5yg=="},
    {"sha1:", SCHEME_PBKDF2_SHA1, parse_hashcat_pbkdf2, "hashcat", .fits = has_colon,
     .example = "sha1:1000:odDCnyRHOfx1m3rmzSM6nA==:udU1vEwlzodm8OdXzh0oE9rK"},
    {"sha256:", SCHEME_PBKDF2_SHA256, parse_hashcat_pbkdf2, "hashcat", .fits = has_colon,
     .example = "sha256:1000:a8gm1zQQfQA5xb56Q0fB6A==:jnFjBFpa39kD/g3uz1uIePOQ"},
    {"sha512:", SCHEME_PBKDF2_SHA512, parse_hashcat_pbkdf2, "hashcat", .fits = has_colon,
     .example = "sha512:1000:uZEppw7WEFjZc7XM/16kpA==:Dm/6HKTPomztLLDN4olLTqoX"},
    {"$pbkdf2-hmac-sha1$", SCHEME_PBKDF2_SHA1, parse_hex_pbkdf2, "John the Ripper",
     .example =
         "$pbkdf2-hmac-sha1$1000.eb0ab4154d8babd539241ca90901b21e.27bcb512d423122b2d1336711c851b7f4cad5e57"},
    {"$pbkdf2-hmac-sha512$", SCHEME_PBKDF2_SHA512, parse_hex_pbkdf2, "John the Ripper",
     .example =
         "$pbkdf2-hmac-sha512$1000.923409c0a1980633915a607abe3996e3.5ba94f2f128f30616585dd8e745a843114e5e1"
         "24954c47c353a8faaf3aed600fa291c5dde0a718e5673ddc1c787d4a4de6843a8268bdba6ce337eba4a3cea2c1"},

    /* SCRAM */
    {"SCRAM-SHA-256$", SCHEME_SCRAM_SHA256, parse_postgres_scram, "PostgreSQL",
     .prepare = &postgres_saslprep_step,
     .example =
         "SCRAM-SHA-256$4096:f5mzLa22FW+fxwTKRY7Gog==$68QT9GCNHngJ5rfV8ZHtJHtRanZwkA4tbUN/Uy9UKVA=:cOJS85/"
         "72ZLoPuWbDgLksJPUZINsBDF1amlo86NksHU="},
    {"{SCRAM-SHA-1}", SCHEME_SCRAM_SHA1, parse_dovecot_scram, "Dovecot",
     .example =
         "{SCRAM-SHA-1}4096,+dgfVQM9NRbhxQLNWuQ38g==,eap+BmxjtOH8T63l9oUaY1vkuTk=,Itcf4JJigD1sGJ8dq8+ugU41"
         "ILQ="},
    {"{SCRAM-SHA-256}", SCHEME_SCRAM_SHA256, parse_dovecot_scram, "Dovecot",
     .example =
         "{SCRAM-SHA-256}4096,MYi++HqBybj+q1Vlb7CRdg==,NkeT6LigNsLiwX9G5ARAcSOe/nPnXsa6ABIgZjITDLk=,XTM9bH"
         "E5peTkZyI9C3LvVTG4sMyJrVumebMa8Qsb5aw="},

    /* The rest of crypt(3) */
    {"$y$", SCHEME_YESCRYPT, parse_yescrypt, "crypt(3); the default of Debian, Ubuntu and Fedora",
     .example = "$y$j9T$zV8fUkkibjL5DZPjN0MEQ/$YB1X3F7tEKMvxYrR1YkPOr9NtwguZaVZ5krKwqdc0rC"},
    {"$gy$", SCHEME_GOST_YESCRYPT, parse_yescrypt, "crypt(3)",
     .example = "$gy$j9T$7wjJJibaZUPgHV7iB3m03/$p8ObNiDfWbRkBJWqjwpKw5mMU74PwlSH.l9SV81qzWB"},
    {"$7$", SCHEME_SCRYPT, parse_scrypt, "crypt(3) and libsodium",
     .example = "$7$A6..../....nbqnsGpWLuqIA1id6Vw5DQ$v9SbIog6PMQlCz.knoSUZFuwu3H3ry6lJkw.Jndr9E1"},
    {"$6$", SCHEME_SHA512CRYPT, parse_shacrypt, "crypt(3)",
     .example =
         "$6$L05HA064GiIjHGb3$vDOvXVY02lU.q8bjjdfR.GQmFwholYqj1G11hUaUQCfbLxpqMuNwFtufNHDUhZj45LA2ENazfN.F"
         "UNOzGfQRQ/"},
    {"$5$", SCHEME_SHA256CRYPT, parse_shacrypt, "crypt(3)",
     .example = "$5$CXlMaXZjljENUhJd$0nnwVF1eVIiR5jYRh62OZnCuoKKac.LZiva/Ho4dBs5"},
    {"$sha1$", SCHEME_SHA1CRYPT, parse_sha1crypt, "NetBSD",
     .example = "$sha1$20000$uRHHJEYX$zA4AEcB7/.2sWCaXbospLxFvkYso"},
    {"$1$", SCHEME_MD5CRYPT, parse_md5crypt, "crypt(3)", .example = "$1$g4Jdpmrc$HCeh4SuBhyL5zzB896dhX1"},
    {"$apr1$", SCHEME_APR1, parse_md5crypt, "Apache's htpasswd",
     .example = "$apr1$XgGCJbW5$zUYajgjWjUqwCi9DNBjV3/"},
    {"$md5", SCHEME_SUNMD5, parse_sunmd5, "Solaris", .fits = has_dollar,
     .example = "$md5,rounds=904$6eCuNGMG$$k78s1aB2uYEvwkVADT/wG."},
    {"$3$$", SCHEME_NT, parse_nt, "FreeBSD", .example = "$3$$382c7bf814461d8d685cf7a7a06c8c8f"},
    {"_", SCHEME_BSDICRYPT, parse_bsdi, "BSDi's extended DES", .fits = fits_bsdi,
     .example = "_J9..mSrCnGK7a8HXB2g"},
    {"{CRYPT}", SCHEME_NONE, nullptr, "LDAP and Dovecot, with any crypt(3) hash",
     .example = "{CRYPT}$2b$05$GIZEG8pSH4487q7J58m1CeXNJIOl5n1RQtp4GBoyspI24VcHhCwtC"},
    {"{SHA512-CRYPT}", SCHEME_SHA512CRYPT, nullptr, "Dovecot",
     .example =
         "{SHA512-CRYPT}$6$iAhzCueQpBenQtYh$hauI.8VfhnYTe.YoH9iu28XLrSrnIpl7RM.56O/I4TBLpOIs9E3FGTQuHCIBHJ"
         "Nnh8PsmadvfywpR4W/yaYTq/"},
    {"{SHA256-CRYPT}", SCHEME_SHA256CRYPT, nullptr, "Dovecot",
     .example = "{SHA256-CRYPT}$5$5Xj8TPQxjq4i9DoV$EEVZp4A9o0ke6sGKHqG.Ebj0SeLZ/wpkRbAcNRKgCY4"},
    {"{MD5-CRYPT}", SCHEME_MD5CRYPT, nullptr, "Dovecot",
     .example = "{MD5-CRYPT}$1$8gz4FkQ1$5uFGl45/heSJxseBIqZpd."},
    {"{DES-CRYPT}", SCHEME_DESCRYPT, nullptr, "Dovecot", .example = "{DES-CRYPT}okWzAjfwPMd0E"},
    {"{MD5}", SCHEME_MD5CRYPT, nullptr, "Dovecot", .fits = starts_with_dollar,
     .example = "{MD5}$1$TBGzvAmw$wVSAQKraJh8wPtLtWcOIN/"},

    /* Named and graded, but not tested */
    {"scrypt:", SCHEME_SCRYPT, parse_werkzeug_scrypt, "Werkzeug and Flask", .only_named = true,
     .example =
         "scrypt:16384:8:1$ufUxbvJDCTbyvHNs$623728ccb8e32abd09e73b15385e96da3a51b4f814350ff9c4fc4abd585f23"
         "8fb752273b5b997301748dc33418c9f55f082bfdf477ce748b90bc1453b67f99d0"},
    {"scrypt$", SCHEME_SCRYPT, parse_django_scrypt, "Django", .only_named = true,
     .example =
         "scrypt$16384$G9eh6Yo4gfqrc5XlrWi0B2$8$1$Ev87vMmr3qFO8NQLPUNWAcmmwxMneABzKOsWR6N6LrptPOFR/nInWhu+"
         "Phy+ZB8swTg7RyRDDUN+LdHUDo6H6w=="},
    {"$scrypt$", SCHEME_SCRYPT, parse_phc_scrypt, "PHC string, passlib", .only_named = true,
     .example = "$scrypt$ln=14,r=8,p=1$aWpS6babDK03m6jRgigt8g$obY+7H27BEMY0EhtFOa+oIRUDbUDjCP6dFvtE587thg"},
    {"$P$", SCHEME_PHPASS, parse_phpass, "WordPress before 6.8",
     .example = "$P$BqzjI6GKFVRPxaCdbPDMeCH33oVqFQ1"},
    {"$H$", SCHEME_PHPASS, parse_phpass, "phpBB", .example = "$H$9SufrdZSlK78Mgf4o19nyhItsZ/i9V/"},
    {"$S$", SCHEME_DRUPAL7, parse_phpass, "Drupal 7",
     .example = "$S$DB5er8bOfqmxBNBaFnRAVOf9ENHCo5arA9WrZYjl3KfpQSUtVZZR"},
    {"{MD5}", SCHEME_MD5, parse_ldap_digest, "LDAP", .example = "{MD5}Gnmk1g3mcY6OWzJuM4rlMw=="},
    {"{SHA}", SCHEME_SHA1, parse_ldap_digest, "LDAP and htpasswd",
     .example = "{SHA}w0mcJylzCn+AfvuGdqkty2+KP48="},
    {"{SHA256}", SCHEME_SHA256, parse_ldap_digest, "LDAP",
     .example = "{SHA256}UNhY4JhezH9gQYqvDMWrWH9CwlcKiECVqejMrND2VFw="},
    {"{SHA512}", SCHEME_SHA512, parse_ldap_digest, "LDAP",
     .example =
         "{SHA512}O7Eu2jwpjbXeJVl/VNkk8uF+eKJq2JU+2CGO5oLwu76QIeLzAJ0VLJEb8fJexoOpAnFBZnZ6+9jlvQ+wEk7Lig=="},
    {"{SMD5}", SCHEME_SALTED_MD5, parse_ldap_salted, "LDAP", .example = "{SMD5}U2qU2Zf6QHNEJb+eCZydeA6IN80="},
    {"{SSHA}", SCHEME_SALTED_SHA1, parse_ldap_salted, "LDAP",
     .example = "{SSHA}TSA3FLZq7+b2deJFF7pR+Oy6Y5lVh7NC"},
    {"{SSHA256}", SCHEME_SALTED_SHA256, parse_ldap_salted, "LDAP",
     .example = "{SSHA256}tYwsRYFmWEI9rnnDLNlc2WfA1gKfe+L6sD0ZH3DBp/RrJnAV"},
    {"{SSHA512}", SCHEME_SALTED_SHA512, parse_ldap_salted, "LDAP",
     .example =
         "{SSHA512}UOHDKDJGofn8Cm4KNKqSg0+aO0i94yhxlRqLP4rRtLiTp8NVORc6yfTQS7kOQ4JZT4tEHG2sUvvBoH/8qqo99uG"
         "DsZs="},
    {"md5$", SCHEME_SALTED_MD5, parse_django_salted, "Early Django and Werkzeug",
     .example = "md5$2oeq3$338acb6b4dda6416ec88b1d1d398436a"},
    {"sha1$", SCHEME_SALTED_SHA1, parse_django_salted, "Early Django and Werkzeug",
     .example = "sha1$hDavJ$953bcf71b6bd5143cd6470f42f48a55c32e8eecc"},
    {"sha256$", SCHEME_SALTED_SHA256, parse_django_salted, "Early Werkzeug",
     .example = "sha256$A76rNicH$96393471f91c66d308e73dfcc9c93e2e29db19cd76c7271c6f0be627f7b2f3f8"},
    {"*", SCHEME_MYSQL41, parse_hex_digest, "MySQL and MariaDB", .fits = fits_hex_digest,
     .example = "*57237BB49761F29AB9724BA084E811D70C12393D"},
    {"md5", SCHEME_POSTGRES_MD5, parse_hex_digest, "PostgreSQL before SCRAM", .fits = fits_hex_digest,
     .example = "md503c731bf83e96778c6a0e8b923add54e"},
    {"{PLAIN}", SCHEME_PLAINTEXT, parse_plaintext, "Dovecot", .example = "{PLAIN}example"},
    {"{CLEARTEXT}", SCHEME_PLAINTEXT, parse_plaintext, "LDAP and Dovecot", .example = "{CLEARTEXT}example"},
    {"{noop}", SCHEME_PLAINTEXT, parse_plaintext, "Spring Security", .example = "{noop}example"},

    /* With no prefix */
    {"", SCHEME_DESCRYPT, parse_des, "Traditional crypt(3)", .fits = fits_des, .example = "TpmyxnBaOEXik"},
    {"", SCHEME_BIGCRYPT, parse_des, "HP-UX and Tru64", .fits = fits_des,
     .example = "8hbaLr3QAIoNUyijlpjKGFWUHaNKH4Deqo2"},
    {"", SCHEME_MD5, parse_hex_digest, "Any 32 hex digits", .fits = fits_hex_digest,
     .example = "1a79a4d60de6718e8e5b326e338ae533"},
    {"", SCHEME_SHA1, parse_hex_digest, "Any 40 hex digits", .fits = fits_hex_digest,
     .example = "c3499c2729730a7f807efb8676a92dcb6f8a3f8f"},
    {"", SCHEME_SHA256, parse_hex_digest, "Any 64 hex digits", .fits = fits_hex_digest,
     .example = "50d858e0985ecc7f60418aaf0cc5ab587f42c2570a884095a9e8ccacd0f6545c"},
    {"", SCHEME_SHA512, parse_hex_digest, "Any 128 hex digits", .fits = fits_hex_digest,
     .example =
         "3bb12eda3c298db5de25597f54d924f2e17e78a26ad8953ed8218ee682f0bbbe9021e2f3009d152c911bf1f25ec683a9"
         "02714166767afbd8e5bd0fb0124ecb8a"},

    /* Spread over several fields; these rows serve only the listing */
    {"", SCHEME_PBKDF2_SHA512, nullptr, "Keycloak, also with SHA-1, SHA-256, Argon2 or bcrypt",
     .form = FORM_KEYCLOAK,
     .example =
         "{\"type\":\"password\",\"secretData\":\"{\\\"value\\\":\\\"ocykRqoula7xipP4Vm1IXyYX\\\",\\\"salt\\"
         "\":\\\"3VQe+Fy6VCntkQtDaa/lDA==\\\"}\",\"credentialData\":\"{\\\"hashIterations\\\":1000,\\\"al"
         "gorithm\\\":\\\"pbkdf2-sha512\\\"}\"}"},
    {"", SCHEME_PBKDF2_SHA256, nullptr, "Gitea and Forgejo, also with Argon2 or bcrypt", .form = FORM_GITEA,
     .example = "{\"passwd\":\"2b456398a5c1e9fe2d9232c133dd863c\",\"salt\":\"0c955f2e6815a73364bba7eeecb"
                "bde4f\",\"passwd_hash_algo\":\"pbkdf2$1000$16\"}"},
};

const size_t spelling_count = COUNT_OF(spellings);
