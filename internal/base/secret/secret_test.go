package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

// random gives made-up key text, so that no scanner finds a key in this file.
func random(seed uint64, n int) string {
	r, data := rand.New(rand.NewPCG(seed, 1)), make([]byte, n)
	for i := range data {
		data[i] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"[r.IntN(62)]
	}
	return string(data)
}

func pem(seed uint64) (text string, lines []string) {
	body := base64.StdEncoding.EncodeToString([]byte(random(seed, 400)))
	for ; body != ""; body = body[min(64, len(body)):] {
		lines = append(lines, body[:min(64, len(body))])
	}
	return "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Join(lines, "\n") + "\n-----END RSA PRIVATE" + " KEY-----\n", lines
}

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func maskerOf(t testing.TB, namesAndTexts ...string) *Masker {
	dir := t.TempDir()
	for i := 0; i < len(namesAndTexts); i += 2 {
		write(t, dir, namesAndTexts[i], namesAndTexts[i+1])
	}
	return NewSet(Options{Folders: []string{dir}, Key: []byte("one")}).Masker("")
}

func untagged(text string) string { return placeholder().ReplaceAllString(text, "«$1»") }

func TestEveryRuleCompiles(t *testing.T) {
	if n := len(rules().all); n < 190 {
		t.Fatalf("only %d rules", n)
	}
	for _, r := range rules().all {
		if r.find("", 0, 0); len(r.Keywords) == 0 {
			t.Errorf("%s has no keyword, and would never be tried", r.ID)
		}
	}
}

// In a case, «name|value» is a secret, and all else must stay.
var marked = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)

func TestTheValuesOfSecretFilesAreMaskedAndNothingElse(t *testing.T) {
	for name, text := range map[string]string{
		".env": `# Local settings
PORT=3000
DEBUG=true
HOST=localhost
NODE_ENV=development
MAX_TOKENS=4096
TOKEN_TTL=3600
JWT_EXPIRES_IN=7d
JWT_ALGORITHM=HS256
AWS_REGION=us-east-1
S3_BUCKET=acme-uploads-2024
MODEL=gpt-4o-mini
APP_NAME="My App"
AUTH_ENABLED=yes
MAIL_FROM=ann@example.com
API_URL=https://api.example.com/v1
TLS_KEY=/etc/ssl/private/site.key
COPY=${DB_PASSWORD}
EMPTY_SECRET=
export DB_PASSWORD=«DB_PASSWORD|hunter2» # the old one
ADMIN_PASS = '«ADMIN_PASS|correct horse # battery»'
SESSION_SECRET="«SESSION_SECRET|a\"b$c&d/é»"
PIN=«PIN|4821»
PGUSER=postgres
PGPASSWORD=«PGPASSWORD|postgres»
DATABASE_URL=postgres://app:«DATABASE_URL|p@ss%2Fw0rd»@db.internal:5432/shop?sslmode=require
REDIS_URL=redis://:«REDIS_URL|abc»@localhost:6379
MYSQL=app:«MYSQL|tr0ub4dor»@tcp(db:3306)/shop
AZURE=Server=db;User=sa;Password=«AZURE|Wx9!kkp»;Encrypt=true
HOOK=https://hooks.example.com/in/«HOOK|` + random(1, 24) + `»
WHATEVER=«WHATEVER|` + random(2, 20) + `»
PHRASE=«PHRASE|zebra-canary-4471-plum»
LATER_KEY=${LATER_KEY:-«LATER_KEY|fallback99»}
# OLD_TOKEN=«OLD_TOKEN|retired-one»
NOTE_SECRET="«NOTE_SECRET|first line here»
«NOTE_SECRET|second line here»"
GOOGLE='{"type": "service_account", "client_secret": "«client_secret|in-a-value»"}'
`,
		".env.example":        "DB_PASSWORD=fill-this-in\n",
		"src/env.ts":          "const password = process.env.DB_PASSWORD\n",
		"web/.env.local":      "\ufeffAPI_KEY=«API_KEY|with-mark»\r\nPORT=80\r\n",
		".npmrc":              "save-exact=true\n//registry.example.com/:_authToken=«_authToken|abcdef-012345»\n",
		".netrc":              "machine example.com login ann password «password|swordfish»\n",
		".pgpass":             "localhost:5432:shop:ann:«password|s3cr3t:x»\n",
		".git-credentials":    "https://ann:«.git-credentials|pw-of-ann»@example.com\n",
		".aws/credentials":    "[default]\nregion = eu-west-1\naws_secret_access_key = «aws_secret_access_key|" + random(3, 40) + "»\n",
		"credentials.json":    `{"port":80,"db":{"user":"ann","password":"«password|one line»"},"apiKey":"«apiKey|camel-case»"}`,
		"secrets.json":        "{\n  \"port\": 80,\n  \"token\": \"«token|pretty-one»\"\n}\n",
		"config/secrets.yml":  "production:\n  host: example.com\n  secret_key_base: «secret_key_base|in-yaml-1»\n  token: |\n    «token|in a block»\n  port: 80\n",
		"config/master.key":   "«master.key|0123456789abcdef0123456789abcdef»\n",
		"secrets/db_password": "«db_password|docker-secret»\n",
		".m2/settings.xml":    "<settings><server><id>central</id><password>«password|in-xml-1»</password></server></settings>",
		"infra/prod.tfvars":   "region = \"eu-west-1\"\ndb_password = \"«db_password|in-hcl-1»\"\n",
		"tls/certificate.pem": "-----BEGIN CERTIFICATE-----\n" + random(4, 64) + "\n-----END CERTIFICATE-----\n",
		"keys/id_ed25519.pub": "ssh-ed25519 " + random(5, 68) + " ann\n",
		".docker/config.json": `{"auths": {"example.com": {"auth": "«auth|YW5uOnB3cHc=»"}}}`,
	} {
		real, want := marked.ReplaceAllString(text, "$2"), marked.ReplaceAllString(text, "«$1»")
		m := maskerOf(t, name, real)
		got := m.Mask(real)
		if untagged(got) != want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, untagged(got), want)
		}
		if again := m.File(name, got); again != got {
			t.Errorf("%s, masked twice:\n%s", name, again)
		}
		if is := IsFile(name, func() []byte { return []byte(real) }); is != (real != want) {
			t.Errorf("IsFile(%s) = %v", name, is)
		}
	}
}

func TestACommonPasswordIsMaskedOnlyBesideItsName(t *testing.T) {
	m := maskerOf(t, ".env", "DB_PASSWORD=postgres\nPIN=4821\n")
	const text = `image: postgres, line 4821, {"DB_PASSWORD": "postgres"} PIN=4821`
	if got := untagged(m.Mask(text)); got != `image: postgres, line 4821, {"DB_PASSWORD": "«DB_PASSWORD»"} PIN=«PIN»` {
		t.Error(got)
	}
}

func TestAValueIsFoundHoweverItIsWritten(t *testing.T) {
	const password = `p&ss "w\ord"/é😀`
	long := random(6, 40)
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeffWIDE_TOKEN=from-powershell\r\n")) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	m := maskerOf(t, ".env", "PASSWORD='"+password+"'\nTOKEN="+long, "a/.env", string(wide))
	once, _ := json.Marshal(password)
	twice, _ := json.Marshal(string(once))
	for text, want := range map[string]string{
		string(once): `"«PASSWORD»"`, string(twice): `"\"«PASSWORD»\""`, url.QueryEscape(password): "«PASSWORD»", url.PathEscape(password): "«PASSWORD»",
		`p&ss \"w\\ord\"\/\u00e9\ud83d\ude00`:                      "«PASSWORD»",
		long[:9] + "\x1b[01;31m\x1b[K" + long[9:]:                  "«TOKEN»",
		long[:18] + "\n" + long[18:]:                               "«TOKEN»\n«TOKEN»",
		"..." + long[11:27] + "...":                                "...«TOKEN»...",
		`a\n` + long + `\n`:                                        `a\n«TOKEN»\n`,
		"from-powershell":                                          "«WIDE_TOKEN»",
		strings.Join(strings.Split("from-powershell", ""), "\x00"): "«WIDE_TOKEN»",
	} {
		if got := untagged(m.Mask(text)); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestNoCutShowsAnyOfASecret(t *testing.T) {
	key, lines := pem(7)
	text := "aaa hunter2 bbb\n" + key + "ccc ghp_" + random(8, 36) + " ddd"
	rest := strings.NewReplacer(append([]string{"hunter2", "", "ghp_" + random(8, 36), ""}, strings.Split(strings.Join(lines, "\x00\x00")+"\x00", "\x00")...)...).Replace(text)
	for cut := range len(text) {
		m := NewSet(Options{Own: func() map[string]string { return nil }}).Masker("")
		m.File(".env", "PASSWORD=hunter2")
		if got := placeholder().ReplaceAllString(m.Part(text, 0, cut)+m.Part(text, cut, len(text)), ""); got != rest {
			t.Fatalf("cut at %d: %q", cut, got)
		}
	}
}

func TestAPrivateKeyIsFoundInWhateverHoldsIt(t *testing.T) {
	key, lines := pem(9)
	each := func(prefix, suffix string) string {
		return prefix + strings.ReplaceAll(strings.TrimSpace(key), "\n", suffix+"\n"+prefix) + suffix + "\n"
	}
	quoted, _ := json.Marshal(key)
	for _, text := range []string{
		key, string(quoted), each("+", ""), each("-", ""), each("src/a.go:12:", ""), each(`  "`, `\n" +`), each("", "\r"), strings.ReplaceAll(key, "\n", " "),
		strings.Split(key, "-----END")[0], strings.Split(key, lines[2])[1],
	} {
		got := NewSet(Options{}).Masker("").Mask(text)
		want := text
		for _, line := range lines {
			want = strings.Replace(want, line, "«private-key»", 1)
		}
		if untagged(got) != want {
			t.Errorf("%s\ngave\n%s", text, untagged(got))
		}
	}
	code := "if !strings.HasPrefix(text, \"-----BEGIN PRIVATE" + " KEY-----\") {\n\treturn errNotPEM\n}\nconst end = \"-----END PRIVATE" + " KEY-----\""
	if found := Find(code); found != nil {
		t.Errorf("code that reads keys holds %v", found)
	}
}

func TestKeysAreKnownByTheirShapeAndNamesAreNot(t *testing.T) {
	hex := fmt.Sprintf("%x", random(10, 32))
	for _, key := range []string{
		"sk-ant-api03-" + random(11, 93) + "AA", "sk-proj-" + random(12, 30), "AKIA" + "Q7ZT4MXB2KD5WRNE", "glpat-" + random(13, 20), "dop_v1_" + hex,
		"SG." + random(14, 22) + "." + random(15, 43), "AIza" + random(16, 35), "shpat_" + hex[:32], "eyJ" + random(17, 20) + ".eyJ" + random(18, 30) + "." + random(19, 43),
	} {
		for _, around := range [][2]string{{"", ""}, {"(", "), "}, {`{"a":"x\n`, `\""}`}, {"?key%3D", "&b=1"}, {"鍵は", "です"}} {
			text := around[0] + key + around[1]
			if found := Find(text); len(found) != 1 || text[found[0].From:found[0].To] != key {
				t.Errorf("%s: %v", text, found)
			}
		}
	}
	for _, text := range []string{
		"sk-telecom-results-for-2024", "npm_config_update_notifier", "hf_hub_download_with_retries", "AKIA" + "IOSFODNN7EXAMPLE", "sk-" + strings.Repeat("x", 40),
		"commit " + hex[:40], "postgres://postgres:postgres@localhost/db", "https://user:${PASSWORD}@host", "http://localhost:3000/@vite", `"integrity": "sha512-` + random(20, 86) + `=="`,
	} {
		if found := Find(text); found != nil {
			t.Errorf("%s: %v", text, found)
		}
	}
}

func TestPlaceholdersLastAndValuesAreRememberedWithoutBeingStored(t *testing.T) {
	dir, history := t.TempDir(), filepath.Join(t.TempDir(), "history")
	start := func(key string) *Masker {
		return NewSet(Options{Folders: []string{dir}, Key: []byte(key), History: history}).Masker("")
	}
	write(t, dir, ".env", "PASSWORD=hunter2\n")
	m := start("one")
	first := m.Mask("hunter2")
	write(t, dir, ".env", "PASSWORD=hunter3\n")
	write(t, dir, "deep/new/.env", "TOKEN=just-written\n")
	m.Refresh()
	const text = "hunter2 hunter3 just-written"
	all := m.Mask(text)
	if untagged(all) != "«PASSWORD» «PASSWORD» «TOKEN»" || !strings.HasPrefix(all, first) || strings.Count(all, first) != 1 {
		t.Errorf("%s, and at first %s", all, first)
	}
	if got := start("one").Mask(text); got != all {
		t.Errorf("after a restart %s, before %s", got, all)
	}
	if got := start("two").Mask("hunter3"); strings.Contains(all, got) {
		t.Errorf("%s does not depend on the key, so a guess could be tested", got)
	}
	if kept, err := os.ReadFile(history); err != nil || strings.Contains(string(kept), "hunter") {
		t.Errorf("the history: %s, %v", kept, err)
	}
}

func TestADiffGivesAwayNoVersionOfASecretFile(t *testing.T) {
	diff := "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1,2 +1,2 @@\n PORT=80\n-TOKEN=«TOKEN|years-ago»\n+TOKEN=«TOKEN|last-year»\n" +
		"diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n+token = read_token()\n"
	if got := untagged(maskerOf(t).Mask(marked.ReplaceAllString(diff, "$2"))); got != marked.ReplaceAllString(diff, "«$1»") {
		t.Error(got)
	}
}

func TestOneValueIsLetThrough(t *testing.T) {
	m := maskerOf(t, ".env", "PASSWORD=first-one\nSAME_SECRET=first-one\n", "b/.env", "PASSWORD=second-one\nTOKEN=ghp_"+random(21, 36))
	text := "first-one second-one ghp_" + random(21, 36)
	one, err := ParseName(m.Mask("second-one"))
	if err != nil {
		t.Fatal(err)
	}
	for revealed, want := range map[string]string{
		"PASSWORD": "first-one second-one «TOKEN»", "SAME_SECRET": "first-one «PASSWORD» «TOKEN»", one: "«PASSWORD» second-one «TOKEN»", "TOKEN": "«PASSWORD» «PASSWORD» ghp_" + random(21, 36),
	} {
		if got := untagged(m.set.Masker(revealed).Mask(text)); got != want {
			t.Errorf("%s: %s", revealed, got)
		}
	}
}

func TestAnEditKeepsValuesAndMovesNone(t *testing.T) {
	const real = "PASSWORD=hunter2\nPORT=80\n"
	m := maskerOf(t, "b/.env", "TOKEN=elsewhere-1")
	masked, restore := m.Editable(".env", real)
	for changed, want := range map[string]string{
		strings.Replace(masked, "80\n", "81\n", 1):          "PASSWORD=hunter2\nPORT=81\n",
		strings.ReplaceAll(masked, "PASSWORD", "DB_PASS"):   "DB_PASS=hunter2\nPORT=80\n",
		masked + "COPY=" + m.Mask("hunter2"):                "",
		masked + "TOKEN=" + m.Mask("elsewhere-1"):           "",
		masked + "X=[secret:X:00000000]":                    "",
		strings.Replace(masked, "[secret:PASSWORD", "x", 1): "",
	} {
		if got, err := restore(changed); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q gave %q, %v", changed, got, err)
		}
	}
}

func TestACensoredTextKeepsItsLengthAndStaysJSON(t *testing.T) {
	key, lines := pem(22)
	token := "ghp_" + random(23, 36)
	text := "\n" + token + "\"" + key + "<postgres://ann:Zq8!x\\é2@db> " + token + "\\"
	inner, _ := json.Marshal(text)
	data, _ := json.Marshal([]string{text, string(inner), token[:25] + "…"})
	var c Censor
	got := c.Text(string(data))
	if len(got) != len(data) || !json.Valid([]byte(got)) || c.Count() != 3 || new(Censor).Text(got) != got {
		t.Errorf("%d keys in %s", c.Count(), got)
	}
	for _, part := range append(lines, token[:12], "Zq8") {
		if strings.Contains(got, part) {
			t.Errorf("%s is in %s", part, got)
		}
	}
	for size := 1; size < 40; size += 3 {
		stream, out := Stream{Censor: new(Censor)}, ""
		plain := "Use " + token + " and\n" + key + "then."
		for at := 0; at < len(plain); at += size {
			out += stream.Add(plain[at:min(len(plain), at+size)])
		}
		if out += stream.Flush(); out != new(Censor).Text(plain) || stream.Count() != 2 {
			t.Fatalf("in pieces of %d, %d keys: %s", size, stream.Count(), out)
		}
	}
}

func FuzzMask(f *testing.F) {
	key, _ := pem(24)
	for _, seed := range []string{key, "A=\"b\\\n\"c\": |\n d", `a\ud83d\`, "\n+++ b/.env\n+KEY=x://a:b@c", "\"a\":", "<a>b</"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked, restore := NewSet(Options{}).Masker("").Editable(".env", text)
		if got, err := restore(masked); err != nil || got != text {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
		data, _ := json.Marshal(text)
		if got := new(Censor).Text(string(data)); !json.Valid([]byte(got)) {
			t.Errorf("%s became %s", data, got)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	code, err := os.ReadFile("settings.go")
	if err != nil {
		b.Fatal(err)
	}
	var lock strings.Builder
	for i := range uint64(200) {
		fmt.Fprintf(&lock, "\"node_modules/a\": {\n\"version\": \"1.0.0\",\n\"integrity\": \"sha512-%s==\"\n},\n", random(i, 86))
	}
	m := maskerOf(b, ".env", "PASSWORD=hunter2\nTOKEN="+random(1000, 60))
	for name, text := range map[string]string{"code": string(code), "lockfile": lock.String()} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				m.Mask(text)
			}
		})
	}
}

// BenchmarkHostile has a megabyte of what each reader looks for, and shows any that is not linear.
func BenchmarkHostile(b *testing.B) {
	key, _ := pem(25)
	for name, unit := range map[string]string{
		"json": `{"a":1,"token":`, "nested": `a={`, "quotes": `a="""`, "markers": key[:32], "ends": key[32:], "logins": "://a:b", "escapes": `\\%41`,
		"keys": "ghp_" + random(26, 36) + " ", "settings": "A_KEY=abcdef\n", "diffs": "\n+++ b/.env\n+A=b", "backslashes": `\`,
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(unit, MaxFile/len(unit))
			for b.Loop() {
				NewSet(Options{}).Masker("").File(".env", text)
			}
		})
	}
}

func TestAFileThatIsNotUTF8IsMaskedAsWell(t *testing.T) {
	const env = "# caf\xe9\nHOST=localhost\nTOKEN=plain-ascii-1234\nPASSWORD=tr\xe8s-s\xfbr-9\nPASS=\xef\xe0\xf0\xee\xeb\xfc-2024\n"
	unmarked := strings.Join(strings.Split("WIDE_TOKEN=from-powershell\r\n", ""), "\x00") + "\x00"
	m := maskerOf(t, ".env", env, "a/.env", "FIRST_TOKEN=before-the-wide-1\n"+unmarked)
	for text, want := range map[string]string{
		env:                "# caf\xe9\nHOST=localhost\nTOKEN=«TOKEN»\nPASSWORD=«PASSWORD»\nPASS=«PASS»\n",
		`tr\xe8s-s\xfbr-9`: "«PASSWORD»", "très-sûr-9": "«PASSWORD»", "tr\ufffds-s\ufffdr-9": "«PASSWORD»", "пароль-2024": "«PASS»",
		"from-powershell": "«WIDE_TOKEN»", "before-the-wide-1": "«FIRST_TOKEN»",
	} {
		if got := untagged(m.Mask(text)); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
	long := "KEY=" + random(7, 30) + "\xe9" + random(8, 30) + "\n"
	shown, restore := maskerOf(t, ".env", long).Editable(".env", long)
	if back, err := restore(shown + "A=1\n"); untagged(shown) != "KEY=«KEY»\n" || back != long+"A=1\n" {
		t.Errorf("%q was shown as %q, and came back as %q, %v", long, shown, back, err)
	}
}

func TestACensorKnowsAPasswordByItsName(t *testing.T) {
	token := random(31, 24)
	for line, value := range map[string]string{
		"     3→DB_PASSWORD=correct-horse-battery\r\n": "correct-horse-battery", `export SMTP_PASS="four words in a row"`: "four words in a row", "PGPASSWORD=hunter22 psql": "hunter22",
		"      POSTGRES_PASSWORD: s3cretpw\n": "s3cretpw", `{"clientSecret": "` + token + `"}`: token, "SESSION_KEY=" + token: token, "password = 'Tr0ub4dor&3'": "Tr0ub4dor",
	} {
		data, _ := json.Marshal([]string{line, "It is " + value + map[string]string{"Tr0ub4dor": "&3"}[value] + "."})
		var c Censor
		got := c.Text(string(data))
		if strings.Contains(got, value) || len(got) != len(data) || !json.Valid([]byte(got)) || c.Count() != 1 || !Blanked(got) || new(Censor).Text(got) != got {
			t.Errorf("%d in %s", c.Count(), got)
		}
	}
	if got, want := new(Censor).Text(`{"content":"DB_PASSWORD=content\nPIN_PASS=20261231","at":20261231}`), `{"content":"DB_PASSWORD=[mask]*\nPIN_PASS=[mask]**","at":20261231}`; got != want {
		t.Errorf("a password that is a word or a number gave %s", got)
	}
	for line := range strings.SplitSeq(`PASSWORD=|DB_PASSWORD=[secret:DB_PASSWORD:3f9a1c2e]|DB_PASSWORD=${DB_PASSWORD}|DB_PASSWORD=changeme|PASSWORD=os.getenv("X")|connect(PASSWORD=db_password, x=1)|password: string;|`+
		`password = settings.password2|MAX_TOKEN=1000000|CACHE_KEY=user-list|PWD=/home/ann/shop|TLS_KEY=/etc/tls/a.pem|if password == "letmein12":|Password: required|`+
		`"nextPageToken": "`+token+`"|STRIPE_PUBLIC_KEY=`+token, "|") {
		data, _ := json.Marshal([]any{line, 12345678, map[string]string{"next1234": line}})
		if got := new(Censor).Text(string(data)); got != string(data) {
			t.Errorf("it blanked %s", got)
		}
	}
}
