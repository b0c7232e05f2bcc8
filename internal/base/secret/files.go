package secret

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/textfile"
)

// fileKind says how much of a file is taken to be secret.
type fileKind int

const (
	ordinaryFile fileKind = iota
	// settingsFile is any file of settings. Only a value that looks secret and is named like a secret counts.
	settingsFile
	// mixedFile often holds no secret. Only keys, and settings that are named like secrets, count.
	mixedFile
	// secretFile is for secrets, so a value counts unless it is plainly ordinary.
	secretFile
	// dataBlock is a part of a file in which every value counts.
	dataBlock
)

// These patterns are for a file's name in small letters. One with a slash is for its folder's name too.
var (
	secretNames = strings.Fields(`.env .env.* .env-* .env_* *.env .flaskenv .dev.vars .dev.vars.* .secrets .secret *.secret *.secrets
		.netrc _netrc .pgpass pgpass.conf .git-credentials .htpasswd .pypirc .s3cfg .boto .my.cnf .dockercfg .vault-token .vault_pass*
		credentials credentials.json credentials.toml credentials.y*ml credentials.ini credentials.csv credentials.tfrc.json *_credentials.json
		secrets.json secrets.toml secrets.y*ml secrets.ini secrets.properties secrets/* .secrets/* master.key credentials/*.key
		id_rsa* id_dsa* id_ecdsa* id_ed25519* *.ppk *.p12 *.pfx *.p8 *.jks *.keystore huggingface/token .token *.token`)
	mixedNames = strings.Fields(`.envrc .npmrc .yarnrc .yarnrc.yml *.pem *.key *.tfvars *.tfvars.json *.tfstate *.tfstate.backup .terraformrc
		auth.json .docker/config.json .kube/config kubeconfig *.kubeconfig service*account*.json client_secret*.json *-adminsdk-*.json
		.m2/settings.xml gradle.properties keystore.properties key.properties pip.conf nuget.config local.settings.json .bundle/config rclone.conf
		token.json tokens.json .credentials.json .mcp.json mcp.json .sentryclirc sentry.properties *.env.json database.y*ml wp-config.php`)
	settingsNames = strings.Fields(`*.json *.jsonc *.json5 *.yml *.yaml *.toml *.ini *.cfg *.cnf *.conf *.config *.properties *.xml *.hcl
		.*rc config .gitconfig .profile .*_profile .zprofile .zshenv .bash_aliases`)
	// exampleWords mark a file that is meant to be shared, and codeEndings one that only reads secrets.
	exampleWords = strings.Fields("example examples sample template tpl tmpl dist defaults schema")
	codeEndings  = strings.Fields(".pub .js .mjs .cjs .ts .tsx .jsx .py .pyc .go .rs .rb .java .kt .cs .c .h .cpp .php .swift .sh .tf .html .md .rst .mod .sum .gitkeep .gitignore")
)

func kindOf(name string) fileKind {
	folder, base := path.Split(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
	both := path.Base(folder) + "/" + base
	matches := func(pattern string) bool {
		subject := base
		if strings.Contains(pattern, "/") {
			subject = both
		}
		// This runs for every file of a workspace, and most fail at the first or the last byte.
		first, last := pattern[0], pattern[len(pattern)-1]
		if subject == "" || first != '*' && first != subject[0] || last != '*' && last != subject[len(subject)-1] {
			return false
		}
		ok, _ := path.Match(pattern, subject) // the patterns are well formed
		return ok
	}
	kind := ordinaryFile
	switch {
	case slices.Contains(codeEndings, path.Ext(base)) && !slices.Contains(mixedNames, base):
	case slices.ContainsFunc(secretNames, matches):
		kind = secretFile
	case slices.ContainsFunc(mixedNames, matches):
		kind = mixedFile
	case slices.ContainsFunc(settingsNames, matches) && !slices.Contains(words(base), "lock"):
		kind = settingsFile
	}
	if kind != ordinaryFile && slices.ContainsFunc(words(base), func(word string) bool { return slices.Contains(exampleWords, word) }) {
		return ordinaryFile
	}
	return kind
}

// MaxFile is the size of the largest secret file whose values are read.
const MaxFile = 1 << 20

// IsFile reports whether a file is a secret one. Its content is asked for only where its name leaves doubt, as with .npmrc or a .pem.
func IsFile(name string, content func() []byte) bool {
	kind := kindOf(name)
	return kind == secretFile || kind == mixedFile && slices.ContainsFunc(valuesOfFile(name, content()), func(v value) bool { return !isCommon(v.text) })
}

// readings are the encodings in which a program may take a value that is not UTF-8, and print it.
var readings = strings.Fields(`utf-8 windows-1252 windows-1250 windows-1251 windows-1253 windows-1254 windows-1255 windows-1256 koi8-r
	shift_jis euc-jp gb18030 big5 euc-kr`)

func valuesOfFile(name string, data []byte) []value {
	text := textfile.Raw(data)
	// Without its zero bytes, wide text that has no mark is read too.
	values := valuesOf(name, strings.ReplaceAll(string(text), "\x00", ""))
	if textfile.IsBinary(text) && kindOf(name) != settingsFile {
		return append(values, value{text: string(data[:min(len(data), Reach)]), name: label(path.Base(name))})
	}
	if textfile.UTF16(data) != nil {
		values = append(values, valuesOf(name, string(data))...) // commands print the file's own bytes
	}
	for _, v := range values {
		if raw := v.text; !utf8.ValidString(raw) {
			for _, encoding := range readings {
				if v.text, _ = textfile.DecodeAs([]byte(raw), encoding); v.text != "" { // with U+FFFD where the encoding fails
					values = append(values, v)
				}
			}
		}
	}
	return values
}
