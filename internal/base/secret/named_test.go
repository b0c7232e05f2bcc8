package secret

import (
	"fmt"
	"html"
	"strings"
	"testing"
)

func TestCredentialsAreMaskedInAnySettingsAndNothingElse(t *testing.T) {
	token := random(30, 32)
	for name, text := range map[string]string{
		".env": "REPO=https://«REPO|@@»@git.example.com/a.git\nDSN=https://«DSN|" + fmt.Sprintf("%x", random(31, 16)) + "»@o1.example.io/12\n" +
			"A=ssh://git@example.com/a\nB=git@example.com:a/b.git\nMAIL_APP=«MAIL_APP|qwlk zmxn eprt vbgh»\nRIGHTS=read edit list view\n",
		"remotes.txt":         "https://«url-password|@@»@example.com/a.git https://continuousintegrationrobot@example.com",
		"token.json":          `{"refresh_token": "«refresh_token|1//0g@@»", "token_uri": "https://example.com/token"}`,
		".mcp.json":           `{"command": "npx", "env": {"API_KEY": "«API_KEY|@@»"}}`,
		".sentryclirc":        "[auth]\ntoken=«token|@@»\n",
		".bundle/config":      "BUNDLE_PATH: \"vendor/bundle\"\nBUNDLE_WITHOUT: \"development:test\"\nBUNDLE_GEMS__EXAMPLE__COM: \"ann:«BUNDLE_GEMS__EXAMPLE__COM|@@»\"\n",
		"cypress.env.json":    `{"password":"«password|swordfish»"}`,
		"settings.xml":        `<settings><id>central</id><password>«password|@@»</password><db password="«password|Summer2024»"/></settings>`,
		"config/database.yml": "test:\n  password: <%= ENV['PW'] %>\nproduction:\n  password: «password|swordfish»\n",
		"wp-config.php":       "<?php\ndefine( 'DB_NAME', 'shop' );\ndefine( 'DB_PASSWORD', '«DB_PASSWORD|swordfish»' );\n",
		"k8s/all.yaml":        "kind: ConfigMap\ndata:\n  a: ordinary\n---\nkind: Secret\nmetadata:\n  name: shop-db\ndata:\n  db: «db|c3dvcmRmaXNo»\ntype: Opaque\n",
		".bashrc":             "export EDITOR=vim\nexport MY_API_TOKEN=«MY_API_TOKEN|@@»\nexport GH_TOKEN=$(gh auth token)\n",
		"a/appsettings.json":  `{"Db": "Server=db;Password=«Db|Wx9!kkp77»;", "clientSecret": "«clientSecret|@@»"}`,
		"package.json":        `{"jsonwebtoken": "^9.0.0-beta1", "js-token": "workspace:*", "a": "https://example.com/@@"}`,
		"locales/de.json":     `{"password": "Passwort", "newPassword": "Mindestens 8 Zeichen", "pass": "少なくとも1つのmainがあります", "token": "getUserByAccessToken", "cacheKey": "@@"}`,
		"ci.yml":              "token: ${{ secrets.TOKEN }}\nkey: v1-deps-2024\nsecret: shop-tls-2024\npassword: postgres\nsha: @@\n",
		"src/login.py":        "password = hash256(form2)\n",
	} {
		text = strings.ReplaceAll(text, "@@", token)
		real, want := marked.ReplaceAllString(text, "$2"), marked.ReplaceAllString(text, "«$1»")
		for how, got := range map[string]string{"printed": maskerOf(t, name, real).Mask(real), "read": maskerOf(t).File(name, real)} {
			if untagged(got) != want {
				t.Errorf("%s, %s:\n%s\nwant:\n%s", name, how, untagged(got), want)
			}
		}
	}
}

func TestManyFilesOfSettingsCrowdOutNoSecretFile(t *testing.T) {
	files := []string{"z/.env", "PASSWORD=hunter2", "z/app.yml", "password: Summer2024"}
	for i := range maxFiles {
		files = append(files, fmt.Sprintf("%d.json", i), "")
	}
	m := maskerOf(t, files...)
	m.Prepare("cat z/app.yml")
	if got := untagged(m.Mask("hunter2 Summer2024")); got != "«PASSWORD» «password»" {
		t.Error(got)
	}
}

func TestAPasswordWithMarksIsFoundAsProgramsPrintIt(t *testing.T) {
	const password = `Tr0ub4dor&3'x"é<y`
	m := maskerOf(t, ".env", "DB_PASSWORD="+password+"\n")
	for text, want := range map[string]string{
		`Tr0ub4dor&3'x"M-CM-)<y$`:             "«DB_PASSWORD»$",
		`b'Tr0ub4dor&3\'x"\xc3\xa9<y'`:        "b'«DB_PASSWORD»'",
		`$'Tr0ub4dor&3\'x"\303\251<y'`:        "$'«DB_PASSWORD»'",
		html.EscapeString(password):           "«DB_PASSWORD»",
		`Tr0ub4dor&amp;3&#x27;x&quot;é&lt;y`:  "«DB_PASSWORD»",
		`'Tr0ub4dor&3'"'"'x"é<y'`:             "'«DB_PASSWORD»'",
		`'Tr0ub4dor&3'\''x"é<y'`:              "'«DB_PASSWORD»'",
		`DB_PASSWORD=Tr0ub4dor^&3''x"?^<y ok`: "DB_PASSWORD=«DB_PASSWORD» ok",
		"DB_PASSWORD=Tr0ub4dor&3\nPORT=80":    "DB_PASSWORD=«DB_PASSWORD»\nPORT=80",
		"DB_PASSWORD=os.getenv(name)":         "DB_PASSWORD=os.getenv(name)",
	} {
		if got := untagged(m.Mask(text)); got != want {
			t.Errorf("%s gave %s", text, got)
		}
	}
}
