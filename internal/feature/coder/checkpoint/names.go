package checkpoint

import (
	"path"
	"slices"
	"strings"
)

const pythonCache = "__pycache__"

// isCache knows the folders that running a program fills, and that nobody edits.
func isCache(name string) bool {
	return name == pythonCache || name == ".pytest_cache" || name == ".mypy_cache" || name == ".ruff_cache"
}

// isLitter reports what running a program leaves behind. It is undone where it was recorded, but is no edit.
func isLitter(rel string) bool {
	return slices.ContainsFunc(strings.Split(rel, "/"), isCache) || path.Ext(rel) == ".pyc" || path.Base(rel) == ".coverage"
}

// dependencyFolders are filled by a package manager or a compiler. What git ignores in them has only a fingerprint.
var dependencyFolders = strings.Fields(`node_modules bower_components .pnpm-store .yarn .venv venv .tox .nox site-packages __pypackages__
	vendor target Pods .gradle .terraform .dart_tool .stack-work`)

func isDependencies(name string) bool { return slices.Contains(dependencyFolders, name) }

var (
	// autorunNames count in any folder, and so do the files of autorunFolders: those listed, or else all.
	autorunNames = setOf(`.envrc .mise.toml mise.toml .bashrc .bash_profile .zshrc .zshenv .profile .gitconfig
		.pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml lefthook-local.yml .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs
		.exrc .vimrc .nvimrc .nvim.lua .lazy.lua .dir-locals.el .gdbinit .lldbinit .pdbrc .rprofile .devcontainer.json .mcp.json`)
	autorunFolders = map[string]map[string]bool{
		".vscode": setOf("tasks.json settings.json launch.json mcp.json"), ".zed": setOf("tasks.json settings.json"),
		".idea": setOf("workspace.xml watchertasks.xml startup.xml"), ".cargo": setOf("config config.toml"),
		".claude": setOf("settings.json settings.local.json"), ".cursor": setOf("mcp.json hooks.json"),
		".husky": nil, ".githooks": nil, ".devcontainer": nil, ".direnv": nil,
	}
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Autorun reports a file that the person's own shell, editor, git or Python
// acts on unasked, and outside any sandbox. It is recorded wherever it lies.
func Autorun(rel string) bool {
	if strings.Contains(rel, "node_modules/") {
		return false
	}
	dir, name := path.Split(strings.ToLower(rel))
	if name == "sitecustomize.py" || name == "usercustomize.py" || strings.HasSuffix(name, ".code-workspace") || autorunNames[name] {
		return true
	}
	for folder := range strings.SplitSeq(dir, "/") {
		if names, ok := autorunFolders[folder]; ok && (names == nil || names[name]) {
			return true
		}
	}
	inPython := strings.Contains(dir, "venv/") || strings.HasSuffix(dir, "-packages/")
	return inPython && (strings.HasSuffix(name, ".pth") || name == "pyvenv.cfg" || strings.HasSuffix(dir, "/bin/") && strings.HasPrefix(name, "activate"))
}
