using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;

namespace Npchost
{
    /// <summary>An NPC or a player, as of the latest frame. Y is up; facing 0 looks along +X and 90 along +Z.</summary>
    public sealed class Body
    {
        public int Id;
        public string Name, State, Prompt;
        /// <summary>The kind of the link that it is on, such as "ladder" or "drop", or empty.</summary>
        public string Crossing;
        public bool IsPlayer;
        public double X, Y, Z, Facing;
        /// <summary>The desired velocity, for a game with its own physics.</summary>
        public double VelocityX, VelocityY, VelocityZ;
    }

    /// <summary>An error reply. The world is as it was, and the client can go on.</summary>
    public sealed class RefusedException : Exception
    {
        public readonly Fields Reply;
        public RefusedException(Fields reply) : base(reply.Text("message")) { Reply = reply; }
    }

    /// <summary>Runs "npchost serve" as a child process, which ends when the game does. Use it from one thread.</summary>
    public sealed class Client : IDisposable
    {
        const int Protocol = 1;

        /// <summary>Every NPC and player, by id.</summary>
        public readonly Dictionary<int, Body> Bodies = new Dictionary<int, Body>();
        public int Tick { get; private set; }
        public int TickRate { get; private set; }

        public event Action<Body> Added, Removed;
        /// <summary>Each event of a step: its kind is Text("event").</summary>
        public event Action<Fields> Happened;
        /// <summary>Refused inputs, a level's warnings and failed reloads.</summary>
        public event Action<string> Problem;

        readonly Process process;
        readonly Thread listener;
        readonly List<object> inputs = new List<object>();
        readonly List<double> places = new List<double>();
        readonly StringBuilder line = new StringBuilder();
        readonly Queue<string> diagnostics = new Queue<string>();
        bool disposed;

        /// <param name="program">The path of the npchost executable.</param>
        /// <param name="arguments">What follows "serve", such as "keep.toml --watch".</param>
        public Client(string program, string arguments = "")
        {
            process = Process.Start(new ProcessStartInfo(program, "serve " + arguments)
            {
                UseShellExecute = false, CreateNoWindow = true,
                RedirectStandardInput = true, RedirectStandardOutput = true, RedirectStandardError = true,
                StandardOutputEncoding = Encoding.UTF8, StandardErrorEncoding = Encoding.UTF8,
            });
            // BeginErrorReadLine would use the thread pool, which can stall Mono's exit.
            StreamReader errors = process.StandardError;
            listener = new Thread(() => KeepDiagnostics(errors)) { IsBackground = true };
            listener.Start();
            try
            {
                TickRate = (int)Request("hello", new Fields { ["protocol"] = Protocol }).Number("tick_rate");
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>Starts a world from "scene", "files", "terrain" and "seed".</summary>
        public void Start(Fields fields) => Apply(Request("start", fields));

        /// <summary>Queues an input for the next step.</summary>
        public void Send(string type, Fields fields) => inputs.Add(new Fields { [type] = fields });

        /// <summary>Queues where a body really is. It stands on the ground there, on the floor nearest to its present height.</summary>
        public void Place(string name, double x, double z) => Send("place", new Fields { ["name"] = name, ["at"] = new[] { x, z } });

        /// <summary>The same with a height, which chooses the floor.</summary>
        public void Place(string name, double x, double y, double z) => Send("place", new Fields { ["name"] = name, ["at"] = new[] { x, y, z } });

        /// <summary>The same by id, which costs far less when a game places many. These apply before the step's other inputs.</summary>
        public void Place(Body body, double x, double y, double z)
        {
            places.Add(body.Id);
            places.Add(x);
            places.Add(y);
            places.Add(z);
        }

        /// <summary>Runs ticks with the queued inputs, brings Bodies up to date and raises the events. With 0 ticks the inputs stay queued.</summary>
        public void Step(int ticks = 1)
        {
            var fields = new Fields { ["ticks"] = ticks };
            if (ticks > 0)
            {
                fields["inputs"] = inputs.ToArray();
                if (places.Count > 0) fields["places"] = places.ToArray();
                inputs.Clear();
                places.Clear();
            }
            Apply(Request("step", fields));
        }

        public string Hash() => Request("hash").Text("hash");
        public byte[] Save() => Convert.FromBase64String(Request("save").Text("save"));
        public void Load(byte[] save) => Apply(Request("load", new Fields { ["save"] = save }));

        /// <summary>Sends any request and waits for its reply. Use the methods above for those that return a frame.</summary>
        public Fields Request(string type, Fields fields = null)
        {
            var request = new Fields { ["type"] = type };
            foreach (var field in fields ?? new Fields()) request[field.Key] = field.Value;
            Json.Write(line.Clear(), request);
            var reply = (Fields)Json.Read(Exchange(line.Append('\n').ToString()));
            if (reply.Text("type") == "error") throw new RefusedException(reply);
            return reply;
        }

        string Exchange(string request)
        {
            try
            {
                process.StandardInput.Write(request);
                process.StandardInput.Flush();
                string reply = process.StandardOutput.ReadLine();
                if (reply != null) return reply;
            }
            catch (IOException)
            {
                // The pipe is broken, and what the process printed says why.
            }
            listener.Join(1000);
            lock (diagnostics) throw new IOException("npchost has ended:\n" + string.Join("\n", diagnostics));
        }

        void KeepDiagnostics(StreamReader errors)
        {
            for (string text; (text = errors.ReadLine()) != null;)
            {
                lock (diagnostics)
                {
                    diagnostics.Enqueue(text);
                    if (diagnostics.Count > 100) diagnostics.Dequeue();
                }
            }
        }

        void Apply(Fields frame)
        {
            Tick = (int)frame.Number("tick");
            bool full = frame.Flag("full");
            if (full) TickRate = (int)frame.Number("tick_rate");
            var removed = full ? Bodies.Values.ToList() : frame.List("removed").Select(id => Bodies[(int)(double)id]).ToList();
            foreach (Body body in removed) Bodies.Remove(body.Id);
            var added = new List<Body>();
            foreach (Fields description in frame.List("bodies")) Describe(description, added);
            foreach (List<object> pose in frame.List("poses")) Move(pose);

            // Handlers come last, so that one that throws cannot leave Bodies out of step.
            foreach (Body body in removed) Removed?.Invoke(body);
            foreach (Body body in added) Added?.Invoke(body);
            foreach (Fields happened in frame.List("events")) Happened?.Invoke(happened);
            foreach (Fields problem in frame.List("problems").Concat(frame.Object("reloaded").List("problems")))
                Problem?.Invoke(problem.Text("message"));
        }

        void Describe(Fields description, List<Body> added)
        {
            int id = (int)description.Number("id");
            if (!Bodies.ContainsKey(id)) added.Add(Bodies[id] = new Body { Id = id });
            Body body = Bodies[id];
            body.Name = description.Text("name");
            body.State = description.Text("state");
            body.Prompt = description.Text("prompt");
            body.Crossing = description.Text("crossing");
            body.IsPlayer = description.Flag("player");
        }

        void Move(List<object> pose)
        {
            Body body = Bodies[(int)(double)pose[0]];
            body.X = (double)pose[1];
            body.Y = (double)pose[2];
            body.Z = (double)pose[3];
            body.Facing = (double)pose[4];
            body.VelocityX = (double)pose[5];
            body.VelocityY = (double)pose[6];
            body.VelocityZ = (double)pose[7];
        }

        public void Dispose()
        {
            if (disposed) return;
            disposed = true;
            try
            {
                process.StandardInput.Close();
            }
            catch (IOException)
            {
                // It has ended already.
            }
            if (!process.WaitForExit(2000)) process.Kill();
            listener.Join();
            process.Dispose();
        }
    }
}
