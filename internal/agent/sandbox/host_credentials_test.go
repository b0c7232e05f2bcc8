package sandbox

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestTokensAndHistoriesAreHiddenInTheHomeFolder(t *testing.T) {
	home := realPath(t.TempDir())
	hidden := Credentials([]string{"HOME=" + home}, home)
	for _, name := range []string{".claude/.credentials.json", ".cache/huggingface/token", ".bash_history", ".zsh_history"} {
		if !slices.Contains(hidden, filepath.Join(home, name)) {
			t.Errorf("%s is not hidden", name)
		}
	}
}
