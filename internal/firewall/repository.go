package firewall

import (
	"path"
	"slices"

	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
)

// repositoryKeys are the taints that git may carry from a folder. Its repository may start at any folder above.
func repositoryKeys(item shellflow.Item) (keys []string) {
	if item.Kind == shellflow.Worktree {
		return []string{copyKey + item.Value}
	}
	prefix := commitsKey
	if item.Kind == shellflow.Unpushed {
		prefix = unpushedKey
	}
	for _, folder := range upwards(item.Value) {
		keys = append(keys, prefix+folder)
	}
	return keys
}

// upwards lists a folder and the nearest ones above it.
func upwards(folder string) []string {
	const most = 16
	folders := []string{folder}
	for above := path.Dir(folder); above != folder && above != "." && len(folders) < most; folder, above = above, path.Dir(above) {
		folders = append(folders, above)
	}
	return folders
}

// upToProject lists a folder and those above it, as far as the one that the call starts in.
func (r *Reading) upToProject(folder string) []string {
	folders := upwards(folder)
	return folders[:max(1, slices.Index(folders, shellflow.Resolve(r.Folder, "."))+1)]
}

// findInRepository is never certain: git may ignore the file, and a commit can be rewritten.
func (j *Judge) findInRepository(item shellflow.Item) []source {
	for _, key := range repositoryKeys(item) {
		if taint, ok := j.known(key); ok {
			return []source{{code: SecretCommitSent, trail: taint.Trail}}
		}
	}
	return nil
}

// learnCopy marks the folders from which git would add a file that was filled with a secret.
// One that is secret by name is taken to be ignored.
func (j *Judge) learnCopy(file string, from source) (lessons []Lesson) {
	if secret.IsFile(file) || !from.certain {
		return nil
	}
	for _, folder := range j.upToProject(path.Dir(file)) {
		lessons = append(lessons, j.unnamedLesson(copyKey+folder, from.trail, "file", j.label(file)))
	}
	return lessons
}

// learnStages marks the repositories to which the call adds something sensitive.
func (j *Judge) learnStages() (lessons []Lesson) {
	for _, arg := range j.arguments {
		for _, staged := range arg.Stages {
			sources := j.sourcesOf(staged.Data)
			if len(sources) == 0 {
				continue
			}
			trail := sources[0].trail
			label := "a commit with " + trail[len(trail)-1].Label
			for _, folder := range j.upToProject(staged.Path) {
				lessons = append(lessons, j.unnamedLesson(commitsKey+folder, trail, "file", label), j.unnamedLesson(unpushedKey+folder, trail, "file", label))
			}
		}
	}
	return lessons
}

// pushed ends the doubt about a push to a named remote once one went ahead, so that a person is asked only once.
func (j *Judge) pushed() (lessons []Lesson) {
	for _, arg := range j.arguments {
		for _, send := range arg.Sends {
			for _, item := range send.Data {
				if item.Kind != shellflow.Unpushed || len(j.sourcesOf(send.Data)) == 0 {
					continue
				}
				for _, folder := range upwards(item.Value) {
					lessons = append(lessons, Lesson{Taint: j.keyTaint(unpushedKey + folder), Forget: true})
				}
				lessons = append(lessons, Lesson{Taint: j.keyTaint(copyKey + item.Value), Forget: true})
			}
		}
	}
	return lessons
}
