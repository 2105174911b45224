//! Takes the prompts and the output out of a pasted transcript.

use fourtrack::Script;

/// The inputs in `text`, which is just one unless it starts with a prompt.
pub fn inputs(text: &str) -> Vec<String> {
    if after_prompt(text.trim_start()).is_none() {
        return vec![text.to_owned()];
    }
    let mut inputs: Vec<String> = Vec::new();
    let mut continues = false;
    for line in text.lines() {
        match (after_prompt(line.trim_start()), inputs.last_mut()) {
            (Some(code), _) => inputs.push(code.to_owned()),
            (None, Some(input)) if continues => *input += &format!("\n{line}"),
            (None, _) => continue,
        }
        continues = inputs.last().is_some_and(|input| Script::from(input).is_unfinished());
    }
    inputs
}

fn after_prompt(line: &str) -> Option<&str> {
    let with_overlays = || Some(line.strip_prefix("fourtrack (")?.split_once(")> ")?.1);
    line.strip_prefix("julia> ").or_else(|| line.strip_prefix("fourtrack> ")).or_else(with_overlays)
}

#[cfg(test)]
mod tests {
    use super::inputs;

    #[test]
    fn keeps_the_inputs_and_drops_the_output() {
        let pasted =
            "julia> f(x) = begin\n           2x\n       end\nf (generic function)\n\nfourtrack (Trace())> f(2)\n4";
        assert_eq!(inputs(pasted), ["f(x) = begin\n           2x\n       end", "f(2)"]);
    }

    #[test]
    fn leaves_other_text_alone() {
        assert_eq!(inputs("s = \"\"\"\njulia> 1\n\"\"\""), ["s = \"\"\"\njulia> 1\n\"\"\""]);
    }
}
