package shell

import (
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

var (
	// outputOption names the file that nearly any program writes.
	outputOption = lazy.Regexp(`^--?(out|output)(-?(file|document|path))?$`)
	// plainO are the programs whose -o takes no file, so that what follows may be one that they only read.
	plainO = strings.Fields(`grep egrep fgrep zgrep rg ag ack git ls find test [ echo printf set ps lsof od nm strings
		unzip tar cpio rsync xargs mount ssh scp join column sh bash zsh`)
	// outputLetters are options for the output that may end a cluster, as in -uo, or have the name attached.
	outputLetters = map[string]string{"sort": "o", "shuf": "o", "curl": "o", "iconv": "o", "wget": "oO"}
	// compiler matches the programs whose output the next build makes again.
	compiler = lazy.Regexp(`^(.*-)?(go|cc|c\+\+|gcc|g\+\+|clang|clang\+\+|gfortran|nvcc|emcc|ld|rustc|swiftc|ghc|zig|dotnet|deno|bun|dart|esbuild)(-[\d.]+)?$`)
)

// outputs are the files that a program's options tell it to write.
func outputs(name string, args []word) (files []word) {
	letters := outputLetters[name]
	if name == "tar" && (args[0].hasShort("c") || strings.HasPrefix(args[0].text, "c") || args[0].text == "--create") {
		if letters = "f"; !strings.HasPrefix(args[0].text, "-") {
			args = append([]word{{text: "-" + args[0].text}}, args[1:]...)
		}
	}
	for i, w := range args {
		option, value, attached := strings.Cut(w.text, "=")
		switch {
		case w.text == "--" && name != "npm" && name != "cargo": // these hand the rest to the project's program
			return files
		case name == "echo" || name == "printf":
			continue
		case outputOption().MatchString(option), w.text == "-o" && !slices.Contains(plainO, name),
			option == "of" && attached && strings.HasSuffix(name, "dd"), option == "--file" && letters == "f":
		case w.hasShort(letters):
			value = w.text[strings.IndexAny(w.text, letters)+1:]
			attached = value != "" || w.computed
		default:
			continue
		}
		if w.text = value; attached {
			files = append(files, w)
		} else if i+1 < len(args) {
			files = append(files, args[i+1])
		}
	}
	return slices.DeleteFunc(files, func(w word) bool { return strings.HasPrefix(w.text, "-") })
}
