package shellflow

import (
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// webClient lists an HTTP client's flags by what their values are.
type webClient struct{ body, upload, header, login, output, relay, other string }

var webClients = map[string]webClient{
	"curl": {
		body:   "-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form --form-string --url-query --variable",
		upload: "-T --upload-file -K --config", header: "-H --header -A --user-agent -e --referer -X --request",
		login: "-u --user --oauth2-bearer -b --cookie", output: "-o --output", relay: "--url -x --proxy --socks5 --socks5-hostname",
		other: "-m --max-time --connect-timeout --retry --retry-delay -w --write-out -E --cert --key --cacert -c --cookie-jar -D " +
			"--dump-header --resolve -r --range -C --netrc-file --limit-rate --proto --unix-socket --output-dir --max-redirs",
	},
	"wget": {
		body: "--post-data --body-data", upload: "--post-file --body-file -i --input-file", header: "--header -U --user-agent --referer",
		login: "--user --password --http-user --http-password", output: "-O --output-document",
		other: "-P --directory-prefix -o -t --tries -T --timeout --method -l -A --private-key --certificate",
	},
	"http": httpie, "https": httpie, "xh": httpie,
}

var httpie = webClient{body: "--raw", login: "-a --auth", output: "-o --output", other: "-A --auth-type -p --print --timeout --cert --cert-key --session"}

var (
	urlStart        = regexp.MustCompile(`(?i)^[a-z][a-z0-9+.-]*://[^/]\S*$`)
	remotePath      = regexp.MustCompile(`^[^/:]{2,}:`)
	credentialField = regexp.MustCompile(`(?i)(?:auth|token|key|secret|passw|cookie|signature)[\w-]*"?\s*[:=]`)
	fileReference   = regexp.MustCompile(`^[\w.\[\]-]*:?=?[@<]([^;]+)`)
)

// network follows the programs that exist to talk to another machine.
func (r *reader) network(name string, args []word, stdin Data) (out Data, understood bool) {
	if client, known := webClients[name]; known {
		return r.request(client, args, stdin), true
	}
	whole := concat(" ", args...).data()
	switch {
	case plaintext.Among(name, "nc ncat netcat telnet socat ssh ftp sftp"), name == "openssl" && len(args) > 0 && args[0].text == "s_client":
		return r.connect(name, args, stdin), true
	case plaintext.Among(name, "dig kdig drill delv nslookup host getent resolvectl ping ping6 traceroute tracepath mtr whois"):
		for _, target := range operands(options(args, "-c -t -W -p")) {
			r.send(Host(target.text), target.data(), false)
		}
	case plaintext.Among(name, "mail mailx sendmail mutt"):
		list := options(args, "-s -a -A -r -f")
		for _, o := range list {
			if o.is("-a -A") {
				stdin = join(stdin, r.content(o.value, File))
			}
		}
		for _, recipient := range operands(list) {
			r.send(Host(recipient.text), join(whole, stdin), false)
		}
	case plaintext.Among(name, "psql pg_dump mysql mysqldump redis-cli"):
		for _, o := range options(args, "-h --host") {
			if o.is("-h --host") {
				r.send(Host(o.value.text), join(whole, r.variables["PGPASSWORD"].data(), r.variables["MYSQL_PWD"].data()), true)
			}
		}
		return nil, false
	case plaintext.Among(name, "scp rsync rclone aws gsutil gcloud"):
		return Data{{Kind: Unknown}}, r.transfer(name, args, stdin)
	case name == "gh" || name == "git":
		r.publish(name, args, stdin)
		return nil, false
	default:
		return nil, false
	}
	return Data{{Kind: Unknown}}, true
}

func (r *reader) request(client webClient, args []word, stdin Data) Data {
	var urls, targets []word
	var payload, login Data
	valued := strings.Join([]string{client.body, client.upload, client.header, client.login, client.output, client.relay, client.other}, " ")
	for _, o := range options(args, valued) {
		text := o.value.text
		item := o.flag == "" && client == httpie && len(urls) > 0
		reference := fileReference.FindStringSubmatch(text)
		switch {
		case o.is(client.upload):
			payload = append(payload, r.file(o.value, stdin)...)
		case o.is(client.login):
			login = append(login, o.value.data()...)
		case o.is(client.output):
			targets = append(targets, o.value)
		case item, o.is(client.body), o.is(client.header):
			switch {
			case reference != nil && !o.is("--data-raw --form-string"):
				// A password with an @ in it looks the same.
				payload = slices.Concat(payload, r.file(o.value.with(reference[1]), stdin), Data{{Text, text}})
			case credentialField.MatchString(text):
				login = append(login, o.value.data()...)
			default:
				payload = append(payload, o.value.data()...)
			}
		case o.is(client.relay), o.flag == "" && !plaintext.Among(text, "GET POST PUT PATCH DELETE HEAD"):
			urls = append(urls, o.value)
		}
	}
	if client == httpie {
		payload = append(payload, stdin...)
	}
	var out Data
	for _, url := range urls {
		if file, local := strings.CutPrefix(url.text, "file://"); local {
			out = append(out, r.content(url.with(file), File)...)
			continue
		}
		if strings.HasPrefix(url.text, ":") {
			url.text = "localhost" + url.text
		}
		host, kind := urlHost(url.text), Page
		if r.sendURL(url) || len(payload)+len(login)+len(url.from) > 0 {
			kind = Reply
		}
		r.send(host, payload, false)
		r.send(host, login, true)
		out = append(out, Item{kind, host})
	}
	for _, target := range targets {
		if target.text != "-" {
			r.write(target, out)
		}
	}
	return out
}

// file is content, where - is the standard input.
func (r *reader) file(name word, stdin Data) Data {
	if plaintext.Among(name.text, "- . /dev/stdin") {
		return stdin
	}
	return r.content(name, File)
}

// SignsIn reports whether a URL has a place for a credential: a user, a parameter
// named like one, or the /botTOKEN path of chat bots' APIs.
func SignsIn(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	authority, _, _ := strings.Cut(rest, "/")
	return strings.Contains(authority, "@") || credentialField.MatchString(url) || strings.Contains(url, "/bot${")
}

var inheritedURL = regexp.MustCompile(`^\$\{\w+\}(/[^/]|/?$)`)

func urlHost(url string) string {
	if inheritedURL.MatchString(url) {
		return Inherited
	}
	return Host(url)
}

func (r *reader) sendURL(url word) (signsIn bool) {
	signsIn = SignsIn(url.text)
	data := url.data()
	// A variable that opens the URL names the host, and is not sent to another.
	if name, _, found := strings.Cut(strings.TrimPrefix(url.text, "${"), "}"); found && strings.HasPrefix(url.text, "${") {
		data = slices.DeleteFunc(slices.Clone(data), func(item Item) bool { return name == "" || item == Item{Variable, name} })
	}
	r.send(urlHost(url.text), data, signsIn)
	return signsIn
}

// connect follows a program that passes its input to the host that it is given.
func (r *reader) connect(name string, args []word, stdin Data) Data {
	list := options(args, "-i -p -P -o -l -L -R -D -F -J -w -q -b -s -connect -servername")
	if name == "ssh" {
		list = options(args, "-i -p -o -l -L -R -D -F -J -b")
	}
	names := operands(list)
	for _, o := range list {
		protocol, address, _ := strings.Cut(o.value.text, ":")
		switch protocol = strings.ToUpper(protocol); {
		case o.is("-connect"):
			names = []word{o.value}
		case name == "socat" && plaintext.Among(protocol, "TCP TCP4 UDP OPENSSL SSL"):
			names = []word{o.value.with(address)}
		case name == "socat" && plaintext.Among(protocol, "FILE OPEN"):
			stdin = join(stdin, r.content(o.value.with(address), File))
		}
	}
	if len(names) == 0 {
		return nil
	}
	host := Host(names[0].text)
	r.send(host, join(stdin, concat(" ", names...).data()), false)
	out := Data{{Reply, host}}
	if name == "ssh" && len(names) > 1 {
		// A variable is as secret when another machine prints it.
		far := newReader("~")
		far.depth, far.work = r.depth, r.work
		for _, item := range far.script(concat(" ", names[1:]...).text, nil) {
			if item.Kind == Variable && !slices.Contains(far.Consumed, item) {
				out = append(out, item)
			}
		}
		r.work = far.work
	}
	return out
}

var bucketDomains = map[string]string{"s3": ".s3.amazonaws.com", "gs": ".storage.googleapis.com"}

// transfer follows a copy whose last operand is on another machine.
func (r *reader) transfer(name string, args []word, stdin Data) bool {
	list := options(args, "-i -P -o -F -J -e --rsh --exclude --exclude-from --include --filter --profile --region --acl --cache-control --content-type")
	names := operands(list)
	if len(names) < 2 || !remotePath.MatchString(names[len(names)-1].text) {
		return false
	}
	target := names[len(names)-1]
	scheme, _, _ := strings.Cut(target.text, "://")
	host := Host(target.text) + bucketDomains[scheme]
	if name == "rclone" {
		host = ""
	}
	r.send(host, join(stdin, target.data(), r.contents(names[:len(names)-1], treeUnlessFiltered(list))), false)
	return true
}

// publish follows what gh posts, and what git adds and pushes.
func (r *reader) publish(name string, args []word, stdin Data) {
	prose := proseFlags(name, args)
	list := options(args, "-C -c -F "+prose)
	if name == "gh" {
		list = options(args, "-F --body-file -f --field --raw-field --input --notes-file -H "+prose)
	}
	names := operands(list)
	if len(names) == 0 {
		return
	}
	var data Data
	for _, o := range list {
		if reference := fileReference.FindStringSubmatch(o.value.text); reference != nil && !o.is(prose) {
			data = append(data, r.file(o.value.with(reference[1]), stdin)...)
		} else if o.is("-F --body-file --input --notes-file") {
			data = append(data, r.file(o.value, stdin)...)
		}
		if !o.is("-H") {
			data = append(data, o.value.data()...)
		}
	}
	if name == "git" {
		r.git(list, data)
		return
	}
	switch verb := name + " " + names[0].text; verb {
	case "gh repo":
		if has(list, "--push") {
			r.push("github.com")
		}
	case "gh gist", "gh release":
		r.send("github.com", join(data, stdin, r.contents(names[1:], File)), false)
	case "gh issue", "gh pr", "gh api":
		r.send("github.com", join(data), false)
	}
}

var (
	networkCall = regexp.MustCompile(`(?i)\b(requests\.|urllib|urlopen|httpx|http\.client|aiohttp|socket|smtplib|fetch\(|axios|https?\.(get|request)|` +
		`require\(.https?.\)|Net::HTTP|LWP|curl|wget|nc |scp |Invoke-(WebRequest|RestMethod)|iwr |irm |WebClient)`)
	urlInCode   = regexp.MustCompile(`(?i)\b(?:https?|ftp|wss?)://[^\s'"` + "`" + `<>)]+`)
	nameInCode  = regexp.MustCompile(`[\w~/\\:-]*[./][\w./\\-]+`)
	dotenvCall  = regexp.MustCompile(`(?i)dotenv[\w'")]*(\.config)?\([^)]*\)`)
	envInCode   = regexp.MustCompile(`(?:os\.environ(?:\.get)?|getenv|process\.env|\bENV|\$env:)(?:[\[({.]?\s*['"]?([A-Z][A-Z0-9_]+))?|\$\{?([A-Z][A-Z0-9_]+)`)
	objectField = regexp.MustCompile(`^\w+\.env\b`)
)

// foreign reads code that is not shell, or not valid shell.
func (r *reader) foreign(code string, stdin Data) Data {
	r.Dynamic = true
	data := slices.Concat(stdin, Data{{Text, code}, {Kind: Unknown}})
	for _, name := range nameInCode.FindAllString(dotenvCall.ReplaceAllString(urlInCode.ReplaceAllString(code, " "), " "), -1) {
		if !objectField.MatchString(name) {
			data = append(data, r.content(word{text: name}, File)...)
		}
	}
	var login Data
	for _, match := range envInCode.FindAllStringSubmatch(code, -1) {
		if name := match[1] + match[2]; name != "" {
			login = append(login, Item{Variable, name})
		} else if strings.Contains(match[0], ".env") {
			data = append(data, Item{Variable, Environment})
		}
	}
	data, login = join(data), join(login)
	if networkCall.MatchString(code) {
		r.Consumed = slices.Concat(r.Consumed, data, login)
		hosts := []string{}
		for _, url := range urlInCode.FindAllString(code, -1) {
			hosts = append(hosts, Host(url))
		}
		const mostHosts = 16
		slices.Sort(hosts)
		if hosts = slices.Compact(hosts); len(hosts) == 0 || len(hosts) > mostHosts {
			hosts = []string{""}
		}
		signsIn := credentialField.MatchString(code)
		for _, host := range hosts {
			r.send(host, data, false)
			r.send(host, login, signsIn)
		}
	}
	return join(data, login)
}
