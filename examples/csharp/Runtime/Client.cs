using System;
using System.Collections.Generic;

namespace Npchost
{
    /// <summary>An error reply. The world is as it was, and the client can go on.</summary>
    public sealed class RefusedException : Exception
    {
        public readonly Fields Reply;
        public RefusedException(Fields reply) : base(reply.Text("message")) { Reply = reply; }
    }

    /// <summary>One world, in the game's process or in a child of it. Use it from one thread at a time.</summary>
    public sealed class Client : IDisposable
    {
        const int Protocol = 1;

        /// <summary>Every NPC and player, by id.</summary>
        public readonly Dictionary<int, Body> Bodies = new Dictionary<int, Body>();
        public int Tick { get; private set; }
        public int TickRate { get; private set; }
        /// <summary>Whether each step fills in the wishes of the bodies.</summary>
        public bool AsksForWishes { get; set; }

        public event Action<Body> Added, Removed;
        /// <summary>Each event of a step, with no allocation: its kind is e["event"].Text.</summary>
        public event Action<JsonView> Traced;
        /// <summary>The same as a copy that can be kept: its kind is e.Text("event").</summary>
        public event Action<Fields> Happened;
        /// <summary>Refused inputs, warnings and failed reloads.</summary>
        public event Action<string> Problem;

        readonly ITransport transport;
        readonly Inputs inputs = new Inputs();
        readonly Message request = new Message();
        // A handler may make a request of its own, so the frame that it is told of needs room apart.
        readonly Stack<Reply> spareReplies = new Stack<Reply>();
        bool disposed;

        sealed class Reply
        {
            public readonly Message Message = new Message();
            public readonly List<Body> Added = new List<Body>(), Removed = new List<Body>();
            public JsonView Root => new JsonView(Message, 0);
        }

        /// <summary>Opens the C library, with the options of npchost_open. There is no world until Start.</summary>
        public static Client InProcess(Fields options = null) => new Client(new Library(options ?? new Fields()));

        /// <summary>Runs "npchost serve" as a child process.</summary>
        /// <param name="program">The path of the npchost executable.</param>
        /// <param name="arguments">What follows "serve", such as "keep.toml --watch".</param>
        public Client(string program, string arguments = "") : this(new ChildProcess(program, arguments)) { }

        Client(ITransport transport)
        {
            this.transport = transport;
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

        /// <summary>Starts a world from "scene", "files", "terrain" and "seed", or with none the scene that was opened.</summary>
        public void Start(Fields fields = null) => Apply(Ask("start", fields));

        /// <summary>Queues an input for the next step.</summary>
        public void Send(string type, Fields fields) => inputs.Add(type, fields);

        /// <summary>Queues where a body really is. It stands on the ground there, on the floor nearest to its present height.</summary>
        public void Place(string name, double x, double z) => inputs.Add("place", name, "at", x, null, z);

        /// <summary>The same with a height, which chooses the floor.</summary>
        public void Place(string name, double x, double y, double z) => inputs.Add("place", name, "at", x, y, z);

        /// <summary>The same by id, which costs far less when a game places many. These apply before the step's other inputs.</summary>
        public void Place(Body body, double x, double y, double z) => inputs.AddPlace(body.Id, x, y, z);

        /// <summary>The same for a game that turns the body too.</summary>
        public void Place(Body body, double x, double y, double z, double facing) => inputs.Add("place", body.Name, "at", x, y, z, facing);

        /// <summary>Queues a player's velocity for the next step, in which it slides along walls.</summary>
        public void Walk(string name, double velocityX, double velocityZ) => inputs.Add("walk", name, "velocity", velocityX, null, velocityZ);

        /// <summary>Runs ticks with the queued inputs, brings Bodies up to date and raises the events. With 0 ticks the inputs stay queued.</summary>
        public void Step(int ticks = 1) => Run(ticks, ticks > 0);

        /// <summary>Applies the queued inputs with no tick, as before a save from a pause menu.</summary>
        public void Flush() => Run(0, true);

        void Run(int ticks, bool sendsInputs)
        {
            request.Clear();
            request.Append("{\"type\":\"step\",\"ticks\":");
            request.WriteNumber(ticks);
            if (sendsInputs) inputs.MoveTo(request);
            if (AsksForWishes) request.Append(",\"wishes\":true");
            request.Append(transport.StepFields);
            request.Append('}');
            Apply(Exchange());
        }

        public string Hash() => Request("hash").Text("hash");
        public byte[] Save() => Convert.FromBase64String(Request("save").Text("save"));
        public void Load(byte[] save) => Apply(Ask("load", new Fields { ["save"] = save }));

        /// <summary>Sends any request and waits for its reply. Use the methods above for those that return a frame.</summary>
        public Fields Request(string type, Fields fields = null) => CopyAndRelease(Ask(type, fields));

        Reply Ask(string type, Fields fields)
        {
            var all = new Fields { ["type"] = type };
            foreach (var field in fields ?? new Fields()) all[field.Key] = field.Value;
            request.Clear();
            request.WriteValue(all);
            return Exchange();
        }

        Reply Exchange()
        {
            if (disposed) throw new ObjectDisposedException(nameof(Client));
            Reply reply = spareReplies.Count > 0 ? spareReplies.Pop() : new Reply();
            transport.Exchange(request, reply.Message);
            if (reply.Root["type"].Is("error")) throw new RefusedException(CopyAndRelease(reply));
            return reply;
        }

        Fields CopyAndRelease(Reply reply)
        {
            var fields = (Fields)reply.Root.Copy();
            Release(reply);
            return fields;
        }

        void Release(Reply reply)
        {
            reply.Message.Clear();
            reply.Added.Clear();
            reply.Removed.Clear();
            spareReplies.Push(reply);
        }

        void Apply(Reply reply)
        {
            JsonView frame = reply.Root;
            Tick = (int)frame["tick"].Number;
            if (frame["full"].Flag)
            {
                TickRate = (int)frame["tick_rate"].Number;
                reply.Removed.AddRange(Bodies.Values);
            }
            foreach (JsonView id in frame["removed"]) reply.Removed.Add(Bodies[(int)id.Number]);
            foreach (Body body in reply.Removed) Bodies.Remove(body.Id);
            foreach (JsonView description in frame["bodies"])
            {
                int id = (int)description["id"].Number;
                if (!Bodies.ContainsKey(id)) reply.Added.Add(Bodies[id] = new Body { Id = id });
                Bodies[id].Describe(description);
            }
            transport.MoveBodies(frame, Bodies);
            foreach (JsonView wish in frame["wishes"])
            {
                JsonView id = wish.Inside('[');
                Bodies[(int)id.Number].Wish(id.Next);
            }
            // Handlers come last, so that one that throws cannot leave Bodies out of step.
            Raise(reply);
            Release(reply);
        }

        void Raise(Reply reply)
        {
            JsonView frame = reply.Root;
            foreach (Body body in reply.Removed) Removed?.Invoke(body);
            foreach (Body body in reply.Added) Added?.Invoke(body);
            foreach (JsonView happened in frame["events"])
            {
                Traced?.Invoke(happened);
                Happened?.Invoke((Fields)happened.Copy());
            }
            foreach (JsonView problem in frame["problems"]) Problem?.Invoke(problem["message"].Text);
            foreach (JsonView problem in frame["reloaded"]["problems"]) Problem?.Invoke(problem["message"].Text);
            foreach (JsonView warning in frame["warnings"]) Problem?.Invoke(warning.Text);
        }

        public void Dispose()
        {
            if (!disposed) transport.Dispose();
            disposed = true;
        }
    }
}
