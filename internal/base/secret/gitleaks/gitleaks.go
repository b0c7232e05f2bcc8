// Package gitleaks holds the rules of github.com/gitleaks/gitleaks, unchanged, under
// their licence. To update them, change the version below and run go generate.
//
// The files are copied because importing the package that embeds them links 21 more modules, of 3 MB.
package gitleaks

import _ "embed"

//go:generate sh -c "from=$(go mod download -json github.com/zricethezav/gitleaks/v8@v8.30.1 | sed -n 's/.*\"Dir\": \"\\(.*\\)\",/\\1/p') && install -m 644 $DOLLAR{from}/config/gitleaks.toml $DOLLAR{from}/LICENSE ."

// Rules is gitleaks.toml.
//
//go:embed gitleaks.toml
var Rules []byte

// Licence must go with every copy of the program.
//
//go:embed LICENSE
var Licence string
