package firewall

import (
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/firewall/origin"
	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Digest is the keyed stand-in for a text. Nothing else of a value is stored.
type Digest func(string) int64

// What a taint's digest is of.
const (
	tailKey        = "firewall tail:"
	valueKey       = "firewall value:"
	fileKey        = "firewall file:"
	folderKey      = "firewall folder:"
	copyKey        = "firewall copy under:"
	commitsKey     = "firewall commits:"
	unpushedKey    = "firewall unpushed:"
	scriptKey      = "firewall script:"
	variableKey    = "firewall variable:"
	destinationKey = "firewall destination:"
	homeKey        = "firewall home:"
)

// maxTokens bounds the words of one text that are looked for in memories, or kept as public.
const maxTokens = 2000

var errTooManyDestinations = fault.TooLarge("a call may name %d destinations", MaxRecipients)

// Reading is a call taken apart, with the digests whose facts it needs.
type Reading struct {
	Call
	digest    Digest
	arguments []argument
	// writes are what a file tool puts in a file, and scripts what those files would send if run.
	writes  []shellflow.Copy
	scripts map[string][]shellflow.Send
	texts   map[string]*outgoing
	// addresses are the marks of each destination argument.
	addresses map[string][]sensitive.Value
	// destinations are what the origin rule traces, by argument.
	destinations map[string][]origin.Destination
	output       output
	probes       map[int64]bool
	marks        map[int64]bool
}

// outgoing is a text that would be sent or written.
type outgoing struct {
	secret.Text
	places map[int64][]secret.Place
	// tokens may be secrets that a memory holds, or that have a credential's shape.
	tokens []string
}

// Read takes a call apart. It refuses one past the limits.
func Read(call Call, digest Digest) (*Reading, error) {
	if !withinLimits(call) {
		return nil, fault.TooLarge("a call may have %d arguments and %d bytes of input", MaxArguments, MaxInputBytes)
	}
	r := &Reading{
		Call: call, digest: digest, arguments: arguments(call), scripts: map[string][]shellflow.Send{}, texts: map[string]*outgoing{},
		addresses: map[string][]sensitive.Value{}, probes: map[int64]bool{}, marks: map[int64]bool{},
		destinations: map[string][]origin.Destination{},
	}
	r.readWrite()
	for _, arg := range r.arguments {
		if arg.destination && !arg.script && len(hostsIn(call.Input[arg.name])) > MaxRecipients {
			return nil, fault.TooLarge("an argument may name %d hosts", MaxRecipients)
		}
		r.writes = append(r.writes, arg.Copies...)
		for _, send := range arg.Sends {
			r.need(send.Data)
		}
		for _, staged := range arg.Stages {
			r.need(staged.Data)
		}
		for _, script := range arg.Scripts {
			r.probes[digest(scriptKey+script)] = true
		}
		r.readAddresses(arg)
	}
	for _, write := range r.writes {
		r.probes[digest(fileKey+write.Path)], r.probes[digest(scriptKey+write.Path)] = true, true
		r.need(write.Data)
		r.readScript(write)
	}
	r.readOutput()
	return r, r.readDestinations()
}

func withinLimits(call Call) bool {
	return len(call.Input) <= MaxArguments && len(jsondoc.Encode(call.Input)) <= MaxInputBytes
}

// Probes are the digests under which taints are to be looked up.
func (r *Reading) Probes() []int64 { return slices.Sorted(maps.Keys(r.probes)) }

// Marks are the digests whose carriers among memories are to be looked up.
func (r *Reading) Marks() []int64 { return slices.Sorted(maps.Keys(r.marks)) }

func (r *Reading) is(tools string) bool {
	_, tool := SplitToolName(r.Tool)
	return plaintext.Among(strings.ToLower(tool), tools)
}

// files are those that the call's arguments name or print.
func (r *Reading) files() (files []string) {
	for _, arg := range r.arguments {
		for _, item := range arg.Output {
			if item.Kind == shellflow.File {
				files = append(files, item.Value)
			}
		}
	}
	return files
}

func (r *Reading) readWrite() {
	files := r.files()
	if len(files) != 1 || !r.is(writeTools+" "+fileServerTools) {
		return
	}
	var content []string
	for _, name := range []string{"content", "contents", "new_string", "new_source", "edits"} {
		content = append(content, jsondoc.Strings(r.Input[name])...)
	}
	r.writes = append(r.writes, shellflow.Copy{Path: files[0], Data: textData(strings.Join(content, "\n"))})
}

func (r *Reading) readScript(write shellflow.Copy) {
	for _, item := range write.Data {
		if item.Kind == shellflow.Text && shellflow.IsScript(write.Path, item.Value) {
			for _, send := range shellflow.Read(item.Value, r.Folder).Sends {
				r.scripts[write.Path] = append(r.scripts[write.Path], send)
				r.need(send.Data)
			}
		}
	}
}

func (r *Reading) readAddresses(arg argument) {
	if !arg.destination {
		return
	}
	hosts := map[string]bool{}
	for _, send := range arg.Sends {
		hosts[strings.TrimPrefix(send.Host, "www.")] = !isServer(send.Host) && !inside(send.Host)
	}
	var addresses []sensitive.Value
	for _, value := range sensitive.Find(flatten(r.Input[arg.name])) {
		if value.Kind != sensitive.Secret && value.Kind != sensitive.Host && (!arg.script || hosts[value.HostName()]) {
			addresses = append(addresses, value)
		}
	}
	for _, host := range slices.Sorted(maps.Keys(hosts)) {
		if hosts[host] && !hidden(host) && secret.IssuerAt(host) == nil {
			addresses = append(addresses, sensitive.Value{Kind: sensitive.Host, Canonical: host})
		}
	}
	for _, address := range addresses {
		r.marks[r.digest(address.Mark().Key)] = true
		r.probes[r.digest(destinationKey+address.Mark().Key)] = true
	}
	r.addresses[arg.name] = addresses
}

func (r *Reading) need(data shellflow.Data) {
	for _, item := range data {
		switch item.Kind {
		case shellflow.Text:
			r.needText(item.Value)
		case shellflow.Tree:
			r.probes[r.digest(folderKey+item.Value)] = true
			r.probes[r.digest(fileKey+item.Value)] = true
		case shellflow.File:
			r.probes[r.digest(fileKey+item.Value)] = true
		case shellflow.Variable:
			r.probes[r.digest(variableKey+item.Value)] = true
		case shellflow.Worktree, shellflow.Commits, shellflow.Unpushed:
			for _, key := range repositoryKeys(item) {
				r.probes[r.digest(key)] = true
			}
		}
	}
}

func (r *Reading) needText(text string) {
	if r.texts[text] != nil {
		return
	}
	out := &outgoing{Text: secret.Decode(text), places: map[int64][]secret.Place{}}
	probes := map[string]int64{}
	for tail, place := range out.Places() {
		probe, known := probes[tail]
		if !known {
			probe = r.digest(tailKey + tail)
			probes[tail], r.probes[probe] = probe, true
		}
		out.places[probe] = append(out.places[probe], place)
	}
	for _, reading := range out.Readings {
		out.tokens = append(out.tokens, secret.Tokens(reading, maxTokens)...)
		out.tokens = append(out.tokens, secret.Shaped(reading)...)
		for _, value := range sensitive.FindPlain(reading) {
			if value.Kind == sensitive.Secret && secret.Plausible(value.Canonical) {
				out.tokens = append(out.tokens, value.Canonical)
			}
		}
	}
	slices.Sort(out.tokens)
	out.tokens = slices.DeleteFunc(slices.Compact(out.tokens), secret.Placeholder)
	for _, token := range out.tokens {
		r.marks[r.secretMark(token)] = true
	}
	r.texts[text] = out
}

func (r *Reading) secretMark(value string) int64 {
	return r.digest(sensitive.Value{Kind: sensitive.Secret, Canonical: value}.Mark().Key)
}

// valueTaint is where a canonical value is filed.
func (r *Reading) valueTaint(value string) Taint {
	return Taint{Probe: r.digest(tailKey + secret.Tail(value)), Digest: r.digest(valueKey + value), Detail: Detail{Length: len(value)}}
}

// keyTaint is where anything but a value is filed.
func (r *Reading) keyTaint(key string) Taint {
	digest := r.digest(key)
	return Taint{Probe: digest, Digest: digest}
}
