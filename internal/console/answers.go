package console

func showAnswer(v *visit) { v.load("answer", with(v.mirror(), "about", v.query("about"))) }
