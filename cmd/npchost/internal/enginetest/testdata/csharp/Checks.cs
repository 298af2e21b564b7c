// The checks that the Go tests run, by the name in the first argument.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Threading;
using Npchost;

static class Checks
{
    static void Main(string[] args)
    {
        Func<Fields, string, Client> open = (options, arguments) => args[1] == "library" ? Client.InProcess(options) : new Client("npchost", arguments);
        switch (args[0])
        {
            case "demo": Demo.Main(args.Skip(1).ToArray()); break;
            case "edges": Edges.Run(open); break;
            case "numbers": WriteNumbers(); break;
            case "steady": CountAllocations(open(new Fields { ["scene"] = args[2] }, $"\"{args[2]}\"")); break;
            case "stress": Stress(new Fields { ["scene"] = args[1], ["mods"] = new[] { args[2] } }, int.Parse(args[3], CultureInfo.InvariantCulture)); break;
        }
    }

    static void WriteNumbers()
    {
        var random = new Random(1);
        var numbers = new List<double> { 0, BitConverter.Int64BitsToDouble(long.MinValue), 1e-18, 1e18, 0.1, 5e-324, double.MaxValue, 9007199254740993 };
        for (int power = -64; power < 64; power++)
        {
            long bits = BitConverter.DoubleToInt64Bits(Math.Pow(2, power));
            numbers.AddRange(new[] { bits - 1, bits, bits + 1 }.Select(BitConverter.Int64BitsToDouble));
        }
        for (int i = 0; i < 20000; i++) numbers.Add((random.NextDouble() - 0.5) * Math.Pow(10, random.NextDouble() * 44 - 22));
        var lines = new Message();
        foreach (double number in numbers)
        {
            lines.Append(FormattableString.Invariant($"{(ulong)BitConverter.DoubleToInt64Bits(number)} "));
            lines.WriteNumber(number);
            lines.Append('\n');
        }
        Console.Write(Encoding.ASCII.GetString(lines.Bytes, 0, lines.Length));
    }

    // The hero shows himself once in every 600 ticks, so the frames that are counted have events and new states.
    static void CountAllocations(Client npcs)
    {
        int chases = 0;
        npcs.Traced += e => chases += e["event"].Text == "state" && e["state"].Text == "chase" ? 1 : 0;
        npcs.Start();
        Body hero = npcs.Bodies[2];
        npcs.AsksForWishes = true;
        long least = long.MaxValue;
        // The first round meets each text for the first time, and .NET allocates a few times as it optimises, whenever that is.
        for (int round = 0; round < 30 && least > 0; round++)
        {
            chases = 0;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int tick = 0; tick < 1200; tick++)
            {
                npcs.Place(hero, 12.1, 0, 0.7);
                npcs.Place(hero, 12.1, 0, 0.7, 33.3);
                npcs.Place("hero", 12.1, tick % 600 < 250 ? 5.1 : 0.7);
                npcs.Walk("hero", 0.1, 0);
                npcs.Step();
            }
            if (chases > 0) least = Math.Min(least, GC.GetAllocatedBytesForCurrentThread() - before);
        }
        Console.WriteLine($"wished {npcs.Bodies[1].GoalZ > 0}: {least} bytes");
        npcs.Dispose();
    }

    static volatile bool isOver;
    static object kept;

    static void Churn(int seed)
    {
        var random = new Random(seed);
        var live = new object[4096];
        for (int i = 1; !isOver; i++)
        {
            live[random.Next(live.Length)] = new byte[random.Next(400)];
            if (i % 20000 != 0) continue;
            GC.Collect();
            try
            {
                // The runtime learns of this by SIGSEGV, which Go must pass on.
                Console.WriteLine(kept.GetHashCode());
            }
            catch (NullReferenceException)
            {
                kept = null;
            }
        }
    }

    static double tiny = 1e-300;

    static void Stress(Fields options, int seconds)
    {
        // They start first, so that the library is loaded among collections too.
        List<Thread> threads = Enumerable.Range(0, 3).Select(i => new Thread(() => Churn(i))).ToList();
        threads.ForEach(thread => thread.Start());
        var hashes = new HashSet<string>();
        int worlds = 0;
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < seconds; worlds++)
        {
            Client npcs = Client.InProcess(options);
            npcs.Start();
            while (npcs.Tick < 600)
            {
                npcs.Place("hero", 12.5, Math.Min(0.5 + npcs.Tick / 16.0, 9.5));
                npcs.Step();
            }
            hashes.Add(npcs.Hash());
            if (worlds % 2 == 0) npcs.Dispose(); // the others are left to their finalizers
            new Client("npchost").Dispose(); // the end of a child is a signal too
        }
        isOver = true;
        threads.ForEach(thread => thread.Join());
        Volatile.Write(ref tiny, Volatile.Read(ref tiny) / 1e10);
        Console.WriteLine($"{worlds} worlds, {GC.CollectionCount(GC.MaxGeneration)} collections");
        Console.WriteLine($"flushes {BitConverter.DoubleToInt64Bits(tiny) == 0}\nhashes {string.Join(" ", hashes)}");
    }
}
