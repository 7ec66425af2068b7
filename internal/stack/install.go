package stack

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// The pinned versions. Hindsight's is in requirements.txt.
const (
	rattlerPin      = "py-rattler==0.30.0"
	condaPins       = "postgresql=18.6 pgvector=0.8.1 redis-server=8.8.0 python=3.12 pip"
	falkorDBPin     = "falkordblite==0.11.0"
	falkorDBRelease = "4.22.1" // the module in that wheel
	embeddingModel  = "Xenova/all-MiniLM-L6-v2"
)

var (
	//go:embed requirements.txt
	requirements string
	//go:embed conda.py
	condaScript string
)

// falkorDBWheels gives the wheel tag of each platform for which FalkorDB's makers publish the module.
var falkorDBWheels = map[string]string{
	"linux/amd64": "manylinux_2_38_x86_64",
	"linux/arm64": "manylinux_2_38_aarch64",
}

// CacheDir returns the folder that the services are installed in, and makes it if it is new.
func CacheDir() (string, error) {
	dir, err := chooseCache()
	if err == nil {
		err = mkdirPublic(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the cache folder (%w): set MEMORYGUARD_CACHE to another", err)
	}
	return dir, nil
}

func chooseCache() (string, error) {
	if dir := os.Getenv("MEMORYGUARD_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	if os.Geteuid() == 0 {
		return "/var/cache/memoryguard", nil // Postgres runs as nobody, who cannot enter root's home
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "memoryguard"), err
}

// installation is the folder that holds one set of pinned versions. It cannot be moved.
type installation string

func (in installation) path(parts ...string) string {
	return filepath.Join(append([]string{string(in)}, parts...)...)
}

func (in installation) program(name string) string { return in.path("conda", "bin", name) }

// step is one resumable part of the installation. It fills a folder, and is done once a marker stands beside it.
type step struct {
	folder string
	title  string
	run    func(ctx context.Context) error
}

type installer struct {
	installation
	progress io.Writer
	lock     *os.File
}

func newInstaller(cache string, progress io.Writer) *installer {
	pins := sha256.Sum256([]byte(strings.Join([]string{condaPins, falkorDBPin, embeddingModel, requirements}, "\n")))
	return &installer{installation: installation(filepath.Join(cache, fmt.Sprintf("stack-%x", pins[:4]))), progress: progress}
}

func (in *installer) condaStep() step {
	return step{"conda", "Postgres, pgvector, Redis and Python from conda-forge", in.conda}
}

// install puts what is missing into the cache.
func install(ctx context.Context, cache string, hindsight, falkorDB bool, progress io.Writer) (installation, error) {
	in := newInstaller(cache, progress)
	steps := []step{in.condaStep()}
	if falkorDB {
		steps = append(steps, step{"falkordb", "the FalkorDB " + falkorDBRelease + " module from PyPI", in.falkorDB})
	}
	if hindsight {
		steps = append(steps,
			step{"hindsight", "Hindsight from PyPI (the longest step)", in.hindsight},
			step{"model", "the embedding model " + embeddingModel + " from Hugging Face", in.model})
	}
	return in.installation, in.ensureAll(ctx, steps...)
}

func (in *installer) ensureAll(ctx context.Context, steps ...step) error {
	if err := mkdirPublic(in.path()); err != nil {
		return fmt.Errorf("cannot use the cache folder (%w): set MEMORYGUARD_CACHE to another", err)
	}
	defer func() { _ = in.lock.Close() }()
	for i, s := range steps {
		if err := in.ensure(ctx, s, fmt.Sprintf("[%d/%d]", i+1, len(steps))); err != nil {
			return err
		}
	}
	return nil
}

func (in *installer) ensure(ctx context.Context, s step, position string) (err error) {
	marker := in.path(s.folder + ".done")
	if exists(marker) {
		return nil
	}
	if in.lock == nil {
		in.lock, err = awaitLock(ctx, in.path("install.lock"), func() { fmt.Fprintln(in.progress, "Waiting for another run to finish installing") })
		if err != nil || exists(marker) {
			return err
		}
		fmt.Fprintf(in.progress, "Installing the embedded stack, once, into %s\n", in.path())
	}
	if err := os.RemoveAll(in.path(s.folder)); err != nil {
		return err
	}
	fmt.Fprintf(in.progress, "  %s %s ", position, s.title)
	began := time.Now()
	result := make(chan error, 1)
	go func() { result <- s.run(ctx) }()
	for {
		select {
		case <-time.After(3 * time.Second):
			fmt.Fprint(in.progress, ".")
		case err := <-result:
			if err != nil {
				fmt.Fprintln(in.progress, " failed")
				return fmt.Errorf("%w; run again to resume", err)
			}
			fmt.Fprintf(in.progress, " %s\n", time.Since(began).Round(time.Second))
			return os.WriteFile(marker, nil, 0o600)
		}
	}
}

// run runs an installer, which holds the lock for as long as it lives.
func (in *installer) run(ctx context.Context, what string, args ...string) error {
	return command{name: what, args: args, dir: in.path(), log: in.path("install.log"), files: []*os.File{in.lock}}.run(ctx)
}

func (in *installer) pip(ctx context.Context, what, python string, args ...string) error {
	return in.pipWithDependencies(ctx, what, python, append([]string{"--no-deps"}, args...)...)
}

func (in *installer) pipWithDependencies(ctx context.Context, what, python string, args ...string) error {
	return in.run(ctx, "installing "+what, append([]string{
		python, "-m", "pip", "install", "--only-binary=:all:", "--no-compile", "--no-input", "--disable-pip-version-check",
	}, args...)...)
}

// conda uses the user's Python only to run py-rattler. All else runs on the pinned Python that this step installs.
func (in *installer) conda(ctx context.Context) error {
	python, err := findPython(ctx)
	if err != nil {
		return err
	}
	if err := in.run(ctx, "making a virtual environment", python, "-m", "venv", "--clear", in.path("bootstrap")); err != nil {
		return err
	}
	python = in.path("bootstrap", "bin", "python")
	if err := in.pip(ctx, "py-rattler", python, rattlerPin); err != nil {
		return err
	}
	specs := strings.Fields(condaPins)
	if runtime.GOOS == "linux" {
		specs = append(specs, "libgomp", "libstdcxx") // for the FalkorDB module
	}
	args := append([]string{python, "-c", condaScript, in.path("conda"), in.path("downloads")}, specs...)
	if err := in.run(ctx, "installing from conda-forge", args...); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(in.path("bootstrap")), os.RemoveAll(in.path("downloads")))
}

func (in *installer) falkorDB(ctx context.Context) error {
	tag := falkorDBWheels[runtime.GOOS+"/"+runtime.GOARCH]
	if err := in.pip(ctx, "FalkorDB", in.program("python"), "--target", in.path("falkordb"), "--platform", tag, falkorDBPin); err != nil {
		return err
	}
	// The wheel's copies of OpenSSL and libgomp need a newer glibc than the module does; conda-forge's do not.
	for _, lib := range []string{"libssl.so.3", "libcrypto.so.3", "libgomp.so.1"} {
		stem, _, _ := strings.Cut(lib, ".")
		copies, _ := filepath.Glob(in.path("falkordb", "falkordblite.libs", stem+"-*"))
		for _, bundled := range copies {
			if err := errors.Join(os.Remove(bundled), os.Symlink(in.path("conda", "lib", lib), bundled)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in installation) python() string { return in.path("hindsight", "bin", "python") }

func (in *installer) hindsight(ctx context.Context) error {
	if err := in.run(ctx, "making a virtual environment", in.program("python"), "-m", "venv", in.path("hindsight")); err != nil {
		return err
	}
	list := in.path("hindsight", "requirements.txt")
	if err := os.WriteFile(list, []byte(requirements), 0o600); err != nil {
		return err
	}
	return in.pip(ctx, "Hindsight", in.python(), "-r", list)
}

func (in *installer) model(ctx context.Context) error {
	const script = `import sys, huggingface_hub
for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"):
    huggingface_hub.hf_hub_download(sys.argv[1], name, local_dir=sys.argv[2])`
	return in.run(ctx, "downloading the embedding model", in.python(), "-c", script, embeddingModel, in.path("model"))
}

func findPython(ctx context.Context) (string, error) {
	for _, name := range []string{"python3", "python3.14", "python3.13", "python3.12", "python3.11", "python"} {
		const probe = "import sys, venv, ensurepip; assert sys.version_info >= (3, 11); print(sys.executable)"
		if path, err := exec.CommandContext(ctx, name, "-I", "-c", probe).Output(); err == nil {
			return strings.TrimSpace(string(path)), nil
		}
	}
	return "", errors.New("the embedded stack needs Python 3.11 or later on PATH, with its venv module (on Debian and Ubuntu: apt install python3-venv)")
}

// mkdirPublic makes folders that others can enter whatever the umask, because root's Postgres runs as nobody.
func mkdirPublic(dir string) error {
	if exists(dir) {
		return nil
	}
	if err := mkdirPublic(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755) //nolint:gosec // programs only, no data
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
