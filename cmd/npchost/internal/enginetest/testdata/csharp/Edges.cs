// Sends awkward values through a behaviour that echoes them, in a locale with a decimal comma.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using Npchost;

static class Edges
{
    public static void Run(Func<Fields, string, Client> open)
    {
        CultureInfo.CurrentCulture = new CultureInfo("sv-SE");
        const string text = "\"quoted\" \\ <ö> 衛兵 \U0001F6E1";
        double[] numbers = { 0.1 + 0.2, -1.5e-9, 1e21, 0.6822871999174, 0.1f, -3 };
        using (var npcs = open(null, ""))
        {
            npcs.Added += body => Console.WriteLine("added " + body.Name);
            npcs.Removed += body => Console.WriteLine("removed " + body.Name);
            npcs.Problem += message => Console.WriteLine("problem " + message);
            npcs.Happened += e =>
            {
                if (e.Text("event") != "emit" || e.Number("tick") > 1) return;
                npcs.Save(); // a request from inside a frame
                Fields data = e.Object("data");
                bool sameNumbers = data.List("numbers").Cast<double>().SequenceEqual(numbers);
                Console.WriteLine($"same {data.Text("text") == text} {sameNumbers} {data.Flag("flag") && data.Number("whole") == -7}");
            };
            npcs.Start(new Fields
            {
                ["scene"] = "[level]\r\nrows = '...'\r\n[[npc]]\r\nname = 'echo'\r\nbehaviour = 'echo.lua'\r\nat = [1, 0.5]",
                ["files"] = new Fields
                {
                    ["echo.lua"] = "return { initial = 'a', states = { a = { signal = function(npc, name, data) if name == 'ping' then npc:emit('echo', data) end end } } }",
                },
            });
            var sent = new Fields { ["text"] = text, ["numbers"] = numbers, ["flag"] = true, ["whole"] = -7 };
            npcs.Send("signal", new Fields { ["name"] = "ping", ["data"] = sent });
            npcs.Place("nobody", 1, 1);
            try
            {
                npcs.Place("echo", 1, double.NaN);
            }
            catch (ArgumentException)
            {
                Console.WriteLine("no NaN");
            }
            npcs.Place("echo", 2.5, 3, 0.5);
            npcs.Step();
            Console.WriteLine($"placed {npcs.Bodies[1].X == 2.5 && npcs.Bodies[1].Z == 0.5 && npcs.Bodies[1].Crossing.Length == 0}");
            try
            {
                npcs.Send("nonsense", new Fields());
                npcs.Step();
            }
            catch (RefusedException refused)
            {
                Console.WriteLine("refused " + refused.Reply.Text("code"));
            }
            npcs.Send("suspend", new Fields { ["name"] = "echo" });
            npcs.Place(npcs.Bodies[1], 1.5, 0, 0.5, 45);
            npcs.Flush();
            Console.WriteLine($"suspended {npcs.Bodies[1].IsSuspended} facing {npcs.Bodies[1].Facing}");
            npcs.Send("remove", new Fields { ["name"] = "echo" });
            npcs.Step(0); // leaves the input queued
            npcs.Step();
            Console.WriteLine($"tick {npcs.Tick}, bodies {npcs.Bodies.Count}");
            npcs.Dispose(); // and again by "using"
            try
            {
                npcs.Step();
            }
            catch (ObjectDisposedException)
            {
                Console.WriteLine("closed");
            }
        }
        try
        {
            open(new Fields { ["missing.toml"] = 1 }, "missing.toml");
        }
        catch (Exception ended) when (ended is IOException || ended is RefusedException)
        {
            Console.WriteLine("ended " + ended.Message.Contains("missing.toml"));
        }
    }
}
