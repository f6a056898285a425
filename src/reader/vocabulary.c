#include "reader/vocabulary.h"

#include "base/text.h"

#define LONGEST_WORD 64

/* Lists are of folded names, with a space on each side of each. */
static const struct {
  column_role role;
  const char *words;
} whole_names[] = {
    {ROLE_PASSWORD,
     " password passwd pass pwd pw passwort kennwort wachtwoord motdepasse mdp contrasena contraseña senha"
     " haslo hasło lösenord losenord parola пароль 密码 パスワード passphrase passwordhash passwdhash "
     "passhash"
     " pwdhash pwhash hashedpassword hashedpass hashedpw hashpassword passworddigest passwordcrypt"
     " encryptedpassword cryptedpassword cryptpassword encpassword userpass userpassword userpasswd userpwd"
     " userpasswordhash loginpassword accountpassword currentpassword rolpassword authenticationstring"
     " passwordbcrypt passwordvalue passworthash secretdata hashedsaltedvalue credentialsvalue authpassword"
     " sambantpassword olcrootpw "},
    {ROLE_HASH, " hash hashed digest crypt bcrypt verifier "},
    {ROLE_LOGIN,
     " username login userlogin loginname logonname accountname rolname usename samaccountname uname"
     " benutzername benutzer anmeldename gebruikersnaam utilisateur identifiant usuario usuário utente"
     " логин 用户名 "},
    {ROLE_USER, " user uid userid loginid account accountid acct usr handle principal konto "},
    {ROLE_NAME, " name cn nick nickname screenname nom nombre nome naam "},
    {ROLE_EMAIL,
     " email mail emails emailaddress emailsaddress emailsvalue useremail usermail primaryemail mailaddress"
     " emailadresse userprincipalname upn courriel correo "},
    {ROLE_PERSON,
     " fullname firstname lastname middlename givenname familyname surname sn displayname realname gecos"
     " fname lname namefirst namelast usernicename userrealname vorname nachname prenom prénom "},
    {ROLE_ID, " id pk uuid guid  dn "},
    {ROLE_SALT, " salt passwordsalt "},
    {ROLE_GITEA_ALGORITHM, " passwdhashalgo "},
    {ROLE_KEYCLOAK_PARAMETERS, " credentialdata "},
    {ROLE_TYPE, " type "},
};

static const char *const other_secret_parts[] = {"token",      "reset",  "history", "previous",
                                                 "recover",    "backup", "answer",  "remember",
                                                 "activation", "hint",   "newpass"};
static const char *const other_secret_starts[] = {"old", "prev", "otp", "totp"};
static const char *const secret_parts[] = {"pass",   "pw",         "hash",  "crypt", "digest",  "kennwort",
                                           "secret", "credential", "plain", "clear", "klartext"};

/* Keys under which applications keep the account's own fields. */
static const char own_parents[] = " fields profile data attributes traits local auth identity info details"
                                  " person contact credentials source doc value record node item ";

/* A name in lower case with only its letters and digits, between two spaces. */
typedef struct {
  char text[LONGEST_WORD + 3];
} folded;

static folded fold(bytes name) {
  folded word = {" "};
  size_t size = 1;
  for (size_t i = 0; i < name.size && size <= LONGEST_WORD; i++)
    if (is_letter(name.data[i]) || is_digit(name.data[i]))
      word.text[size++] = (char)lower_case(name.data[i]);
  word.text[size] = ' ';
  return word;
}

static column_role whole_role(bytes name) {
  const folded word = fold(name);
  for (size_t i = 0; i < COUNT_OF(whole_names); i++)
    if (strstr(whole_names[i].words, word.text))
      return whole_names[i].role;
  return ROLE_NONE;
}

static bool has_part(bytes name, const char *const *parts, size_t count) {
  const folded word = fold(name);
  for (size_t i = 0; i < count; i++)
    if (strstr(word.text, parts[i]))
      return true;
  return false;
}

/* Where the last `count` keys of a path start. */
static size_t last_keys_start(bytes path, size_t count) {
  size_t start = path.size;
  while (start > 0 && (path.data[start - 1] != '.' || --count > 0))
    start--;
  return start;
}

static bytes last_keys(bytes path, size_t count) {
  return bytes_after(path, last_keys_start(path, count));
}

column_role role_of(bytes name) {
  if (name.size == 0)
    return ROLE_NONE;
  if (has_part(name, other_secret_parts, COUNT_OF(other_secret_parts)))
    return ROLE_OTHER_SECRET;
  column_role role = whole_role(last_keys(name, 2));
  if (role == ROLE_NONE)
    role = whole_role(last_keys(name, 1));
  if (role != ROLE_NONE)
    return role;
  for (size_t i = 0; i < COUNT_OF(other_secret_starts); i++)
    if (text_starts(last_keys(name, 1), other_secret_starts[i]))
      return ROLE_OTHER_SECRET;
  return has_part(name, secret_parts, COUNT_OF(secret_parts)) ? ROLE_SECRET : ROLE_NONE;
}

bool ends_like_password(bytes name) {
  static const char *const endings[] = {"password ",     "pass ",     "pw ",     "passwd ",         "pwd ",
                                        "passwordhash ", "passhash ", "pwhash ", "passworddigest ", "crypt "};
  static const char *const flags[] = {" has",     " is",    " must",   " need", " force",
                                      " require", " allow", " change", " usep", " nop"};
  return has_part(name, endings, COUNT_OF(endings)) && !has_part(last_keys(name, 1), flags, COUNT_OF(flags));
}

bool ends_like_name(bytes name) {
  static const char *const endings[] = {"name ", "login ", "user "};
  return has_part(name, endings, COUNT_OF(endings));
}

bool may_name_a_key(bytes name) {
  static const char *const parts[] = {"key ", "url ", "uri ", "dsn ", "endpoint ", "hook "};
  return has_part(name, parts, COUNT_OF(parts)) && !text_is(name, "key");
}

bool path_is_foreign(bytes path) {
  const bytes parent = last_keys(bytes_first(path, last_keys_start(path, 1)), 2);
  return parent.size > 0 && whole_role(parent) == ROLE_NONE && !strstr(own_parents, fold(parent).text);
}

bool names_account_list(bytes name) {
  return strstr(" users accounts logins members ", fold(name).text);
}

bool names_other_credential(bytes type) {
  static const char *const parts[] = {"otp", "webauthn", "recovery", "history", "kerberos", "secret"};
  return has_part(type, parts, COUNT_OF(parts));
}

bool option_means(const char *option, bytes name) {
  if (!option || name.size == 0)
    return false;
  const bytes wanted = bytes_of(option);
  const size_t keys = text_count(wanted, '.') + 1, own_keys = text_count(name, '.') + 1;
  return text_is(last_keys(name, keys), (const char *)last_keys(wanted, own_keys).data);
}
