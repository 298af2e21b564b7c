// A hero walks past a window, and the guard behind it notices, chases and gives up.
//
//   mcs -out:demo.exe Runtime/*.cs Samples~/Demo/Demo.cs
//   mono demo.exe            # with the C library beside it
//   mono demo.exe npchost    # or with a child process
using System;
using System.Linq;
using System.Text;
using Npchost;
using static System.FormattableString;

static class Demo
{
    const int Columns = 16, Rows = 10, WallColumn = 10;

    const string Scene = @"
[[npc]]
name = 'Zoë'
behaviour = 'guard'
at = [2.5, 5]
params = { path = 'round' }

[[player]]
name = 'hero'
at = [12.5, 0.5]
";

    // An engine would fill these layers from raycasts.
    static Fields SampleTerrain()
    {
        var cells = Enumerable.Range(0, Columns * Rows).Select(i => new { Column = i % Columns, Row = i / Columns }).ToList();
        return new Fields
        {
            ["columns"] = Columns,
            ["rows"] = Rows,
            ["heights"] = cells.Select(cell => cell.Column * 0.07),
            ["solid"] = string.Concat(cells.Select(cell => cell.Column == WallColumn ? 1 : 0)),
            ["opaque"] = string.Concat(cells.Select(cell => cell.Column == WallColumn && cell.Row != 4 && cell.Row != 5 ? 1 : 0)),
            ["paths"] = new[] { new Fields { ["id"] = "round", ["points"] = new[] { new[] { 7.5, 5 }, new[] { 2.5, 5 } } } },
        };
    }

    public static void Main(string[] args)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        using (var npcs = args.Length == 0 ? Client.InProcess() : new Client(args[0], string.Join(" ", args.Skip(1))))
        {
            npcs.Problem += Console.Error.WriteLine;
            npcs.Happened += e =>
            {
                if (e.Text("event") == "state") Console.WriteLine(Invariant($"{e.Number("tick")} {e.Text("npc")} {e.Text("state")}"));
            };
            npcs.Start(new Fields { ["scene"] = Scene, ["terrain"] = SampleTerrain() });
            while (npcs.Tick < 600)
            {
                npcs.Place(npcs.Bodies.Values.First(body => body.IsPlayer), 12.5, 0, Math.Min(0.5 + npcs.Tick * 0.06, 9.5));
                npcs.Step();
                if (npcs.Tick == 300) npcs.Load(npcs.Save()); // changes nothing
            }
            Body guard = npcs.Bodies.Values.First(body => !body.IsPlayer);
            double angle = guard.Facing * Math.PI / 180;
            Console.WriteLine(Invariant($"at {guard.X} {guard.Y} {guard.Z} looking {Math.Cos(angle)} {Math.Sin(angle)}"));
            Console.WriteLine("hash " + npcs.Hash());
        }
    }
}
