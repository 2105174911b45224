//! Programs in which tasks yield, wait and fail around a few channels and a condition.
//!
//! Each logs what its tasks do, in order, and checks that no item was invented or taken twice.

use crate::random::Random;

const CHANNEL_SIZES: [&str; 5] = ["0", "0", "1", "3", "Inf"];
const CHANNELS: usize = 3;
const DEEPEST_NESTING: usize = 2;

struct Writer {
    random: Random,
    /// Each step logs its own number.
    steps: usize,
    tasks: usize,
}

/// A program whose value is its log.
pub fn program(seed: u64) -> String {
    let mut random = Random(seed);
    // With many tasks, some share a stack.
    let tasks = random.pick(&[2, 3, 5, 24]);
    let mut writer = Writer { random, steps: 0, tasks };
    let sizes: Vec<String> =
        (0..CHANNELS).map(|_| format!("Channel{{Int}}({})", writer.random.pick(&CHANNEL_SIZES))).collect();
    let bodies: Vec<String> = (0..tasks).map(|_| format!("push!(tasks, @async {})", writer.block(0))).collect();
    format!(
        r#"let log = Int[], sent = Int[], received = Int[], tasks = Task[], channels = [{sizes}], bell = Condition(), made = Ref(0)
    send(channel) = (item = made[] += 1; push!(sent, item); put!(channel, item))
    receive(channel) = push!(received, take!(channel))
    dive(f, depth) = depth == 0 ? f() : (kept = [depth]; dive(f, depth - 1); push!(log, kept[1]))
    spin(turns) = (total = 0; for n in 1:turns; total += n; n % 1500 == 0 && yield() end; total)
    {bodies}
    for _ in 1:300; yield() end
    buffered = reduce(vcat, [channel.data for channel in channels])
    (allunique([received; buffered]) && issubset(received, sent)) || error("an item has been invented")
    string(log, received, map(task -> task.state, tasks))
end"#,
        sizes = sizes.join(", "),
        bodies = bodies.join("\n    "),
    )
}

impl Writer {
    fn block(&mut self, depth: usize) -> String {
        let steps: Vec<String> = (0..1 + self.random.below(5)).map(|_| self.step(depth)).collect();
        format!("begin {} end", steps.join("; "))
    }

    fn step(&mut self, depth: usize) -> String {
        self.steps += 1;
        let number = self.steps;
        let channel = format!("channels[{}]", 1 + self.random.below(CHANNELS));
        let other = format!("tasks[{}]", 1 + self.random.below(self.tasks));
        let action = match self.random.below(if depth < DEEPEST_NESTING { 20 } else { 13 }) {
            0..=2 => format!("send({channel})"),
            3..=5 => format!("receive({channel})"),
            6 | 7 => "yield()".to_owned(),
            8 => format!("spin({})", self.random.pick(&[10, 4000])),
            9 => self.random.pick(&["wait(bell)", "notify(bell)", "notify(bell; all = false)"]).to_owned(),
            10 if self.random.one_in(3) => format!("close({channel})"),
            10 => format!("wait({other})"),
            11 if self.random.one_in(2) => "error()".to_owned(),
            11 => format!("push!(log, isopen({channel}), istaskdone({other}))"),
            12 => format!("push!(log, sum(Channel{{Int}}(out -> foreach(n -> put!(out, n), 1:3), {})))", number % 3),
            13 => format!("for _ in 1:3; {} end", self.block(depth + 1)),
            14 => format!("try {} catch; yield(); push!(log, -{number}) end", self.block(depth + 1)),
            15 => format!("try {} finally yield(); push!(log, -{number}) end", self.block(depth + 1)),
            16 => format!("dive(() -> {}, {})", self.block(depth + 1), self.random.pick(&[1, 30])),
            17 => format!("@sync(for _ in 1:2; @async {} end)", self.block(depth + 1)),
            18 => format!("fetch(@async {})", self.block(depth + 1)),
            _ => format!("(@async {})", self.block(depth + 1)),
        };
        format!("{action}; push!(log, {number})")
    }
}
