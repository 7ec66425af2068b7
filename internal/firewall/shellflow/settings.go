package shellflow

import (
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// storedSecret stands for what a secret store prints, where no variable is usual.
const storedSecret = "STORED_SECRET"

// printer is a command that prints secrets or settings. Its words come in this order, with any others between.
type printer struct {
	words string
	// needs, if set, must match the command's arguments.
	needs *regexp.Regexp
	// variable is the usual name of the credential that it prints. Without one, it prints a Dump.
	variable string
}

var (
	wholeObjects = regexp.MustCompile(`(-o|--output)[ =]?(ya?ml|json)( |$)|\.env\b`)
	secretFields = regexp.MustCompile(`(-o|--output)[ =]?(ya?ml|json)( |$)|\.data\b`)
)

var printers = []printer{
	{"gh auth token", nil, "GITHUB_TOKEN"},
	{"gcloud auth print-access-token", nil, "GOOGLE_ACCESS_TOKEN"},
	{"az account get-access-token", nil, "AZURE_ACCESS_TOKEN"},
	{"heroku auth:token", nil, "HEROKU_API_KEY"},
	{"aws configure export-credentials", nil, "AWS_SECRET_ACCESS_KEY"},
	{"security find-generic-password", nil, "KEYCHAIN_PASSWORD"},
	{"security find-internet-password", nil, "KEYCHAIN_PASSWORD"},
	{"kubectl get secret", secretFields, "KUBERNETES_SECRET"},
	{"aws secretsmanager get-secret-value", nil, storedSecret},
	{"aws ssm", regexp.MustCompile(`--with-decryption`), storedSecret},
	{"gcloud secrets versions access", nil, storedSecret},
	{"az keyvault secret show", nil, storedSecret},
	{"vault kv get", nil, storedSecret},
	{"vault read", nil, storedSecret},
	{"op read", nil, storedSecret},
	{"op item get", regexp.MustCompile(`--reveal|--fields`), storedSecret},
	{"bw get password", nil, storedSecret},
	{"pass show", nil, storedSecret},
	{"secret-tool lookup", nil, storedSecret},

	{"docker inspect", nil, ""},
	{"docker compose config", nil, ""},
	{"kubectl config view", regexp.MustCompile(`--raw|--flatten`), ""},
	{"kubectl get pod", wholeObjects, ""},
	{"kubectl get deploy", wholeObjects, ""},
	{"kubectl get configmap", secretFields, ""},
	{"kubectl describe pod", nil, ""},
	{"helm get values", nil, ""},
	{"helm get manifest", nil, ""},
	{"terraform output", regexp.MustCompile(`-json`), ""},
	{"terraform show", regexp.MustCompile(`-json`), ""},
	{"terraform state pull", nil, ""},
	{"pulumi", regexp.MustCompile(`--show-secrets`), ""},
	{"heroku config", nil, ""},
	{"railway variables", nil, ""},
	{"doppler secrets", nil, ""},
	{"aws lambda get-function-configuration", nil, ""},
	{"aws ecs describe-task-definition", nil, ""},
	{"az config appsettings list", nil, ""},
	{"gcloud run services describe", nil, ""},
	{"git config", regexp.MustCompile(`(^| )(-l|--list|list)( |$)`), ""},
	{"systemctl show", nil, ""},
	{"pm2 env", nil, ""},
	{"pm2 jlist", nil, ""},
	{"ps", regexp.MustCompile(`^[auxw]*e[auxw]*( |$)`), ""},
	{"ansible-vault view", nil, ""},
	{"rails credentials:show", nil, ""},
}

// getters print the one setting that is named after these words.
var getters = []string{"heroku config:get", "aws configure get", "terraform output", "doppler secrets get", "pulumi config get", "npm config get"}

// sameWord gives one spelling to programs and nouns that have several.
var sameWord = map[string]string{
	"podman": "docker", "nerdctl": "docker", "docker-compose": "docker compose", "oc": "kubectl", "tofu": "terraform",
	"secrets": "secret", "pods": "pod", "po": "pod", "deployment": "deploy", "deployments": "deploy", "configmaps": "configmap", "cm": "configmap",
}

var (
	// narrowing flags choose a part of a dump, which holds no secret unless wideFormat matches.
	narrowing  = regexp.MustCompile(`\{\{|--(services|images|volumes|quiet|query|property)\b|(^| )-q( |$)|^show .*-p `)
	wideFormat = regexp.MustCompile(`(?i)env|\.Config\s*\}|[ {]\.\s*\}`)
	fieldPath  = regexp.MustCompile(`(?:\.data\b|-field[ =])[^\s}]*`)
	nameInText = regexp.MustCompile(`[A-Za-z_][\w-]{2,}`)
)

// settings returns what a program prints of secrets and settings, or nil if it is no such program.
func (r *reader) settings(name string, args []word) Data {
	line := []string{name}
	for _, operand := range operands(options(args, "")) {
		line = append(line, operand.text)
	}
	for _, getter := range getters {
		if rest, ok := follows(line, getter); ok && len(rest) > 0 {
			return Data{{Variable, rest[0]}}
		}
	}
	arguments := concat(" ", args...).text
	if _, inside := follows(line, "docker exec"); inside || plaintext.Among(name, "kubectl oc") && slices.Contains(line, "exec") {
		return r.container(args)
	}
	for _, p := range printers {
		_, ok := follows(line, p.words)
		switch {
		case !ok || p.needs != nil && !p.needs.MatchString(arguments):
		case p.variable != "":
			r.selects(strings.Join(fieldPath.FindAllString(arguments, -1), " "))
			return Data{{Variable, p.variable}}
		case !narrowing.MatchString(arguments) || wideFormat.MatchString(arguments):
			return Data{{Dump, p.words}, {Kind: Unknown}}
		}
	}
	return nil
}

// follows reports whether a command line starts with the first word and holds the others in order. It returns what comes after.
func follows(line []string, words string) (rest []string, ok bool) {
	spell := func(text string) string {
		// kubectl also takes secret/NAME.
		text, _, _ = strings.Cut(text, "/")
		if same, known := sameWord[text]; known {
			return same
		}
		return text
	}
	program := spell(line[0])
	wanted, ok := strings.CutPrefix(words+" ", program+" ")
	if !ok {
		return nil, false
	}
	rest = line[1:]
	for word := range strings.FieldsSeq(wanted) {
		at := slices.IndexFunc(rest, func(text string) bool { return spell(text) == spell(word) })
		if at < 0 {
			return nil, false
		}
		rest = rest[at+1:]
	}
	return rest, true
}

// container follows a command that shows what a container holds. Its files and variables count as this machine's.
func (r *reader) container(args []word) Data {
	start := slices.IndexFunc(args, func(w word) bool { return plaintext.Among(w.text, "printenv env cat "+shells) })
	if start < 0 {
		return nil
	}
	return r.run(args[start:], nil)
}

const mostSelects = 64

func (r *reader) selects(pattern string) {
	if len(r.Selects) < mostSelects {
		r.Selects = append(r.Selects, Names(pattern)...)
	}
}

// Names lists the names in a pattern, a filter or a path.
func Names(pattern string) []string {
	return slices.DeleteFunc(nameInText.FindAllString(pattern, mostSelects), func(name string) bool {
		return plaintext.Among(name, "print printf gsub data field")
	})
}

var wideFilter = regexp.MustCompile(`(?i)env|data|value|output|resource|secret|pass|token|key|\.\.|(config|spec|template|containers|services)\W*$|services\.\w+$|(^|[,|(])\s*\.\s*([,)]|$)`)

// narrowed drops the dumps of which a jq filter takes only a field that holds no secret.
func narrowed(data Data, filter string) Data {
	if !strings.Contains(filter, ".") || len(Names(filter)) == 0 || wideFilter.MatchString(filter) {
		return data
	}
	return slices.DeleteFunc(data, func(item Item) bool { return item.Kind == Dump })
}
